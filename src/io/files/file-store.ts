import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import { fileOfContent } from '../../types/memory-file.js';
import { didYouMean } from '../../types/nearest-match.js';
import type { FileSystem, NewFile, StoredFile } from '../../types/platform.js';
import { WEB_URL } from '../../types/url.js';
import { classOf } from '../js-values.js';
import { expandGlob, isGlob, matchesGlob } from './glob.js';
import type { Pacer } from './pacer.js';

const URL_SCHEME = /^\w{2,}:\/\//;

/** Bytes are copied, since a caller who reused them would change the rows of a statement midway. */
function fileOf(content: unknown): StoredFile | URL {
  if (ArrayBuffer.isView(content))
    return fileOfContent(new Uint8Array(content.buffer, content.byteOffset, content.byteLength).slice());
  const kind = classOf(content);
  if (kind.endsWith('ArrayBuffer')) return fileOfContent(new Uint8Array(content as ArrayBuffer).slice());
  if (kind === 'Blob' || kind === 'File') return fileOfContent(content as Blob);
  if (kind !== 'URL')
    throw new MorselError('BINDER', `register takes bytes, a Blob, a File or a URL, not a value of type ${kind}`);
  const url = new URL(content as URL);
  if (/^(https?|blob|data):$/.test(url.protocol)) return url;
  throw new MorselError('UNSUPPORTED', `register takes no ${url.protocol} URL`);
}

/** The files that SQL can name: first the registered ones, and then URLs and the file system's. */
export class FileStore {
  /** The URLs that SQL may spell out: none, all, or those under these prefixes. */
  urls: boolean | readonly URL[] = false;
  private readonly registered = new Map<string, StoredFile | URL>();

  constructor(private readonly disk: FileSystem | undefined) {}

  register(name: string, content: unknown): void {
    if (typeof name !== 'string' || name === '') throw new MorselError('BINDER', 'register needs a name');
    this.registered.set(name, fileOf(content));
  }

  unregister(name: string): void {
    this.registered.delete(name);
  }

  registeredUrl(name: string): URL | undefined {
    const content = this.registered.get(name);
    return content instanceof URL ? content : undefined;
  }

  isUrl(name: string): boolean {
    return this.registered.has(name) ? this.registeredUrl(name) !== undefined : WEB_URL.test(name);
  }

  /** The names that a path or a glob stands for, in order. A file whose own name looks like a glob comes alone. */
  async expand(path: string, pacer: Pacer): Promise<string[]> {
    if (this.registered.has(path) || !isGlob(path)) return [path];
    let names = [...this.registered.keys()].filter((name) => matchesGlob(path, name));
    if (names.length === 0 && WEB_URL.test(path)) return [path];
    if (names.length === 0) names = await expandGlob(this.diskFor('read', path), path, () => pacer.untilReady());
    if (names.length === 0) throw new MorselError('IO', harmless(`No file matches "${path}"`));
    return names.includes(path) ? [path] : names.sort();
  }

  /** The files at any depth of a folder, in order. There are none if the path is no folder. */
  async filesUnder(path: string, pacer: Pacer): Promise<string[]> {
    if (this.registered.has(path) || URL_SCHEME.test(path) || path === '') return [];
    const pattern = `${path.replace(/[/\\]$/, '')}/**`;
    const names = [...this.registered.keys()].filter((name) => matchesGlob(pattern, name));
    if (names.length > 0 || !this.disk) return names.sort();
    return (await expandGlob(this.disk, pattern, () => pacer.untilReady())).sort();
  }

  /** The name must be no URL. */
  async open(name: string): Promise<StoredFile> {
    return (this.registered.get(name) as StoredFile | undefined) ?? this.diskFor('read', name).open(name);
  }

  async create(path: string): Promise<NewFile> {
    if (this.registered.has(path))
      throw new MorselError('IO', harmless(`Cannot write "${path}": it is the name of a registered file`));
    return this.diskFor('write', path).create(path);
  }

  diskFor(verb: 'read' | 'write', path: string): FileSystem {
    const cannot = harmless(`Cannot ${verb} "${path}"`);
    if (URL_SCHEME.test(path))
      throw new MorselError('UNSUPPORTED', `${cannot}: URLs are supported only for reading, by http or https`);
    if (this.disk) return this.disk;
    const hint =
      verb === 'read' ? `, and no such name is registered.${didYouMean(path, [...this.registered.keys()])}` : '';
    throw new MorselError('IO', `${cannot}: this database has no access to a file system${hint}`);
  }
}
