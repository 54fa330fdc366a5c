import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import type { Draft, FileSystem, NewFile } from '../../types/platform.js';
import type { FileOptions } from '../files/file-options.js';
import { gzipped } from './file-sink.js';

/** What becomes of the files that the folder has already. The names are those of the options. */
const MODES = ['overwrite', 'overwrite_or_ignore', 'append'] as const;

/** The files in the folders of partitions, such as `year=2024/`, at any depth. Links are not followed. */
async function partitionFilesIn(disk: FileSystem, folder: string, isPartition = false): Promise<string[]> {
  let files: string[] = [];
  for (const { name, kind } of await disk.list(folder)) {
    if (kind === 'folder' && name.includes('='))
      files = files.concat(await partitionFilesIn(disk, `${folder}/${name}`, true));
    else if (kind === 'file' && isPartition) files.push(`${folder}/${name}`);
  }
  return files;
}

/** The files of a partitioned `COPY`, one after another. None shows before `commit`. */
export class PartitionFolder implements NewFile {
  private readonly mode?: (typeof MODES)[number];
  private readonly pattern: string;
  private readonly drafts = new Map<string, Draft>();
  /** How many files each folder has got. Keys that are equal may be spelt differently, and so come by turns. */
  private readonly counts = new Map<string, number>();
  private current?: NewFile;
  private nextPath?: string;

  /** `extension` starts with its dot, and ends in `.gz` if the files are to be compressed. */
  constructor(
    private readonly disk: FileSystem,
    private readonly root: string,
    private readonly extension: string,
    options: FileOptions,
  ) {
    const modes = MODES.filter((mode) => options.flag(mode));
    if (modes.length > 1) throw new MorselError('BINDER', `The options ${modes.join(' and ')} exclude each other`);
    [this.mode] = modes;
    const given = options.text(['filename_pattern'], /^[^/\\]+$/, 'a name without a folder');
    const pattern = given ?? (this.mode === 'append' ? '{uuid}' : 'data_{i}');
    if (this.mode === 'append' && !pattern.includes('{uuid}'))
      throw new MorselError('BINDER', 'With APPEND, the FILENAME_PATTERN must have {uuid} in it');
    this.pattern = /\{(i|uuid)\}/.test(pattern) ? pattern : `${pattern}{i}`;
  }

  async checkIsFree(): Promise<void> {
    if (this.mode || (await this.disk.list(this.root)).length === 0) return;
    const advice = 'Give OVERWRITE to replace its partitions, or APPEND to add to them';
    throw new MorselError('IO', harmless(`Cannot write "${this.root}": the folder is not empty. ${advice}`));
  }

  startFile(folder: string): void {
    const count = this.counts.get(folder) ?? 0;
    const name = this.pattern.replaceAll('{i}', `${count}`).replaceAll('{uuid}', crypto.randomUUID());
    this.counts.set(folder, count + 1);
    this.nextPath = `${this.root}/${folder}/${name}${this.extension}`;
  }

  async write(bytes: Uint8Array): Promise<void> {
    const path = this.nextPath;
    if (path !== undefined) {
      this.nextPath = undefined;
      await this.current?.commit();
      const draft = await this.disk.create(path, true);
      const held = { ...draft, commit: draft.flush };
      this.drafts.set(path, draft);
      this.current = this.extension.endsWith('.gz') ? gzipped(held) : held;
    }
    await this.current?.write(bytes);
  }

  async commit(): Promise<void> {
    const { disk, drafts } = this;
    await this.current?.commit();
    for (const draft of drafts.values()) await draft.commit();
    if (this.mode !== 'overwrite') return;
    for (const path of await partitionFilesIn(disk, this.root)) if (!drafts.has(path)) await disk.remove(path);
  }

  async discard(): Promise<void> {
    await this.current?.discard();
    for (const draft of this.drafts.values()) await draft.discard();
  }
}
