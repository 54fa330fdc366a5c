import type { OptionValue } from '../../sql/ast.js';
import type { UrlAccess, UrlSource } from '../http/url-sources.js';
import { formatByContent, formatOf, isGzipped, namesFormat } from './file-kind.js';
import type { FileStore } from './file-store.js';
import type { Format } from './formats.js';
import { Source } from './source.js';

/** How many URLs are opened ahead of their turn, so that their round trips overlap. */
const URLS_AHEAD = 5;
const HEAD_BYTES = 1024;

export interface SourcesRequest {
  readonly store: FileStore;
  readonly access: UrlAccess;
  /** The one that the SQL asks for. */
  readonly format?: string;
}

/** Opens the named files in turn. A URL that is not allowed fails before any is asked for. */
export async function openSources(
  { store, access, format: named }: SourcesRequest,
  names: readonly string[],
  compression: OptionValue | undefined,
): Promise<{ format: Format; sources: AsyncIterable<Source> }> {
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
  const opening: Promise<Source>[] = [];
  if (named === undefined && !namesFormat(paths[0])) {
    opening.push(open(0));
    byContent = formatByContent(await (await opening[0]).head(HEAD_BYTES));
    format = formatOf(paths[0], byContent);
  }
  async function* sources(): AsyncGenerator<Source> {
    for (let index = 0; index < names.length; index++) {
      while (opening.length <= index || (opening.length <= index + URLS_AHEAD && urls[opening.length])) {
        const source = open(opening.length);
        // A failure waits for its turn.
        source.catch(() => {});
        opening.push(source);
      }
      yield opening[index];
    }
  }
  return { format, sources: sources() };
}
