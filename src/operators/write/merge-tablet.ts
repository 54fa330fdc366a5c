import { BLOCK_ROWS } from '../../bindings/generated.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { MergeWindow } from '../../storage/compaction-policy.js';
import { EntryWriter } from '../../storage/entry-writer.js';
import type { Tablet } from '../../storage/rowset.js';
import { liveRowsIn } from '../../storage/rowset.js';
import type { TableSchema } from '../../storage/schema.js';
import { MAX_SMALL_ROWS, SmallRowsetWriter } from '../../storage/small-rowsets.js';
import type { Steps } from '../../types/steps.js';
import { Scratch } from '../../wasm/scratch.js';

/** The tablet with the window's rowsets merged into one. If that fails, what it took is freed. */
export function* mergeWindow(
  { heap, arena }: QueryContext,
  schema: TableSchema,
  tablet: Tablet,
  { start, end }: MergeWindow,
): Steps<Tablet> {
  const owner = heap.createArena(arena);
  const inputs = tablet.slice(start, end);
  const scratch = new Scratch(heap, owner);
  try {
    const rowCount = liveRowsIn(inputs);
    const isSmall = rowCount <= MAX_SMALL_ROWS && inputs.every((entry) => entry.rowCount <= BLOCK_ROWS);
    const small = isSmall && new SmallRowsetWriter(schema, owner, scratch).merge(inputs, rowCount);
    scratch.release();
    if (small) return tablet.toSpliced(start, end - start, small);
    const { entry, origins } = yield* new EntryWriter(heap, owner, schema).merge(inputs);
    heap.free(origins);
    return tablet.toSpliced(start, end - start, entry);
  } catch (error) {
    heap.free(owner);
    throw error;
  }
}
