import { CHANGES } from './changes-format.js';
import { decode } from './codec.js';
import type { ColumnCache } from './column-cache.js';
import { corrupt, interpreting } from './damage.js';
import { FIRST_FREE } from './free-space.js';
import { FIRST_HEADER, HEADERS_END, isUnwritten, type NewestHeader, newestHeader, type Range } from './header.js';
import { recordsIn } from './log-records.js';
import { Replay } from './replay.js';
import { type Restored, restoreManifest } from './restore-manifest.js';

export interface FileContent extends Restored, NewestHeader {}

/** Reads the headers, the manifest and any log, but no column. With `mayBeNew` an empty file is an empty database. */
export async function readDatabaseFile(cache: ColumnCache, mayBeNew: boolean): Promise<FileContent> {
  const { reader } = cache;
  const { name, source, checksums } = reader;
  const checkRange = ({ position, length }: Range, label: string): void => {
    if (length > 0 && (position < FIRST_FREE || position + length > source.size))
      throw corrupt(name, `${label}, at byte ${position}, lies outside its ${source.size} bytes. It may have been cut`);
  };
  const start = await source.read(0, Math.min(source.size, HEADERS_END));
  const isNew = mayBeNew && isUnwritten(start, source.size, checksums);
  const newest = isNew ? { header: FIRST_HEADER } : newestHeader(start, name, checksums);
  const { manifest, log } = newest.header;
  checkRange(manifest, 'the manifest');
  checkRange(log, 'the log');

  const replay = new Replay();
  const apply = (label: string, changes: Uint8Array): void =>
    interpreting(name, label, () => replay.apply(decode(CHANGES, changes)));
  if (manifest.length > 0) {
    const bytes = new Uint8Array(manifest.length);
    await reader.read(manifest, 'the manifest', (piece, at) => bytes.set(piece, at));
    apply(`the manifest, at byte ${manifest.position},`, bytes);
  }
  if (log.length > 0) {
    const bytes = await source.read(log.position, log.position + log.length);
    for (const { sequence, changes } of recordsIn(bytes, newest.header, name, checksums))
      apply(`record ${sequence} of the log, which starts at byte ${log.position},`, changes);
  }
  const restored = interpreting(name, 'the catalog', () => restoreManifest(cache, replay));
  for (const { extent, label } of cache.segments) if (extent) checkRange(extent, label);
  return { ...restored, ...newest };
}
