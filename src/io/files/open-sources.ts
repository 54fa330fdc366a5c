import type { OptionValue } from '../../sql/ast.js';
import type { UrlAccess, UrlSource } from '../http/url-sources.js';
import { formatByContent, formatOf, isGzipped, namesFormat } from './file-kind.js';
import type { FileStore } from './file-store.js';
import type { Format } from './formats.js';
import { Source } from './source.js';

/** How many files are opened ahead of their turn, so that the waits for them overlap. */
const URLS_AHEAD = 5;
const FILES_AHEAD = 15;
const HEAD_BYTES = 1024;

export interface SourcesRequest {
  readonly store: FileStore;
  readonly access: UrlAccess;
  /** The format that the SQL asks for. */
  readonly format?: string;
}

export interface Sources {
  readonly format: Format;
  /** The `name` that each file's source has. */
  readonly paths: readonly string[];
  /** Opens the files at these positions in turn. */
  at(positions: readonly number[]): AsyncIterable<Source>;
}

/** A URL that is not allowed fails before any is asked for. */
export async function openSources(
  { store, access, format: named }: SourcesRequest,
  names: readonly string[],
  compression: OptionValue | undefined,
): Promise<Sources> {
  const urls: (UrlSource | undefined)[] = [];
  for (const name of names)
    urls.push(store.isUrl(name) ? (await import('../http/url-sources.js')).urlSource(store, name, access) : undefined);
  const paths = names.map((name, index) => urls[index]?.path ?? name);
  let format = formatOf(paths[0], named);
  let byContent: string | undefined;
  async function open(index: number): Promise<Source> {
    const path = paths[index];
    // Text is looked at for gzip whatever its name, since no text starts as gzip does.
    const mayBeGzipped = isGzipped(path, compression) || (format.isText === true && compression === undefined);
    const stored = await (urls[index]?.open(mayBeGzipped || format.isText === true) ?? store.open(names[index]));
    const source = new Source(path, stored, mayBeGzipped, names[index]);
    if (formatOf(path, named ?? (namesFormat(path) ? undefined : byContent)) !== format)
      throw source.error('IO', `its format is not that of ${paths[0]}`);
    return source;
  }
  let first: Promise<Source> | undefined;
  if (named === undefined && !namesFormat(paths[0])) {
    first = open(0);
    byContent = formatByContent(await (await first).head(HEAD_BYTES));
    format = formatOf(paths[0], byContent);
  }
  async function* at(positions: readonly number[]): AsyncGenerator<Source> {
    const opening: Promise<Source>[] = [];
    for (let turn = 0; turn < positions.length; turn++) {
      while (opening.length < positions.length) {
        const position = positions[opening.length];
        if (opening.length > turn + (urls[position] ? URLS_AHEAD : FILES_AHEAD)) break;
        const source = (position === 0 && first) || open(position);
        // A failure is raised when its file's turn comes.
        source.catch(() => {});
        opening.push(source);
      }
      yield opening[turn];
    }
  }
  return { format, paths, at };
}
