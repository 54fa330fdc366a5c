import type { StoredFile } from '../../types/platform.js';
import type { Source } from '../files/source.js';
import { type Footer, readFooter } from './footer.js';

/** The limit counts footers as they are stored. Parsed, they take some ten times as much. */
const MAX_CACHED_BYTES = 2 ** 23;

/** The footers of files that have a version, with the one that was used longest ago first. */
const byVersion = new Map<string, Footer>();
let cachedBytes = 0;
/** A registered file has no version, but never changes. It has a footer for each value of `binaryAsString`. */
const byFile = new WeakMap<StoredFile, Footer[]>();

function remember(key: string, footer: Footer): void {
  cachedBytes += footer.byteLength - (byVersion.get(key)?.byteLength ?? 0);
  byVersion.delete(key);
  byVersion.set(key, footer);
  for (const [oldest, { byteLength }] of byVersion) {
    if (cachedBytes <= MAX_CACHED_BYTES) break;
    byVersion.delete(oldest);
    cachedBytes -= byteLength;
  }
}

/** Reads the footer, unless that of the same bytes is still at hand. */
export async function footerOf(source: Source, file: StoredFile, binaryAsString: boolean): Promise<Footer> {
  if (file.version === undefined) {
    const footers = byFile.get(file) ?? [];
    byFile.set(file, footers);
    footers[Number(binaryAsString)] ??= await readFooter(source, file, binaryAsString);
    return footers[Number(binaryAsString)];
  }
  const key = `${binaryAsString} ${file.size} ${source.fullName.length} ${source.fullName}${file.version}`;
  const footer = byVersion.get(key) ?? (await readFooter(source, file, binaryAsString));
  remember(key, footer);
  return footer;
}
