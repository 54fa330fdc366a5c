import type { Window } from '../../io/parquet/chunk-plan.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { StoredFile } from '../../types/platform.js';

/**
 * Fills the windows, all of which are asked for at once. A disk writes straight into them, so the query must outlast
 * that. Other files may take long, and their bytes are copied if `isWanted` still holds.
 */
export async function readWindows(
  file: StoredFile,
  windows: readonly Window[],
  query: QueryContext,
  isWanted: () => boolean,
): Promise<void> {
  const { heap } = query;
  if (windows.length === 0) return;
  // A memory that is not shared may grow, and would then take its views with it.
  if (file.readInto && !(heap.memory.buffer instanceof ArrayBuffer)) {
    const reading = file.readInto(
      windows.map(({ start, end, block }) => ({ start, bytes: heap.u8.subarray(block, block + end - start) })),
    );
    query.outlast?.(reading);
    return reading;
  }
  const copies = windows.map(async ({ start, end, block }) => {
    const bytes = await file.read(start, end);
    if (!isWanted()) return;
    // Shared memory is written a byte at a time unless the source is aligned as the target is.
    const shift = (bytes.byteOffset - block) & 7;
    heap.u8.set(bytes, block + shift);
    if (shift) heap.copy(block, block + shift, bytes.length);
  });
  await Promise.all(copies);
}
