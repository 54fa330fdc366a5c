import type { QueryContext } from '../../pipeline/query-context.js';
import type { MergeWindow } from '../../storage/compaction-policy.js';
import { EntryWriter } from '../../storage/entry-writer.js';
import type { Tablet } from '../../storage/rowset.js';
import type { TableSchema } from '../../storage/schema.js';
import type { Steps } from '../../types/steps.js';

/** The tablet with the window's rowsets merged into one. If that fails, what it took is freed. */
export function* mergeWindow(
  { heap, arena }: QueryContext,
  schema: TableSchema,
  tablet: Tablet,
  { start, end }: MergeWindow,
): Steps<Tablet> {
  const owner = heap.createArena(arena);
  try {
    const { entry, origins } = yield* new EntryWriter(heap, owner, schema).merge(tablet.slice(start, end));
    heap.free(origins);
    return tablet.toSpliced(start, end - start, entry);
  } catch (error) {
    heap.free(owner);
    throw error;
  }
}
