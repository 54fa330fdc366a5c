// A compaction is two pipelines. The merge reads one version while writers go on, on any thread. The install has the
// writers' turn: it carries over the deletes that have landed meanwhile, and puts the new rowset in its inputs' place.

import type { OperatorFactory, OperatorSpec } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { DeleteEditor } from '../../storage/delete-editor.js';
import { EntryWriter, type MergedEntry } from '../../storage/entry-writer.js';
import { REF_BYTES } from '../../storage/row-ref.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import { createEntry } from '../../storage/rowset.js';
import type { TableSchema } from '../../storage/schema.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import { readWordList, writeWordList } from '../../wasm/word-list.js';
import { taskFactory } from '../task-operator.js';

/** Leaves its result in slot 0, for `mergedEntryOf`. */
export interface CompactionMergeSpec extends OperatorSpec {
  readonly kind: 'compactionMerge';
  readonly schema: TableSchema;
  readonly inputs: readonly RowsetEntry[];
}

/** The table is the first of the query. The merged rowsets must still stand together in it, from `start` on. */
export interface CompactionInstallSpec extends OperatorSpec {
  readonly kind: 'compactionInstall';
  readonly tablet: number;
  readonly start: number;
  readonly inputs: readonly RowsetEntry[];
  readonly merged: MergedEntry;
}

export const compactionMergeFactory: OperatorFactory<CompactionMergeSpec> = taskFactory(function* (
  { schema, inputs },
  query,
) {
  const { entry, origins } = yield* new EntryWriter(query.heap, query.arena, schema).merge(inputs);
  query.setSlot(0, writeWordList(query.heap, query.arena, [origins, entry.rowset, ...entry.indexes]));
});

export function mergedEntryOf(query: QueryContext, inputs: readonly RowsetEntry[]): MergedEntry {
  const [origins, rowset, ...indexes] = readWordList(query.heap, query.getSlot(0));
  const { lastVersion } = inputs[inputs.length - 1];
  return { origins, entry: createEntry(query.heap, rowset, indexes, inputs[0].firstVersion, lastVersion) };
}

export const compactionInstallFactory: OperatorFactory<CompactionInstallSpec> = taskFactory(
  function* (spec, query, scratch) {
    const { heap } = query;
    const { entry, origins } = spec.merged;
    const [tablets] = query.data.tables;
    const tablet = tablets[spec.tablet];
    const editor = new DeleteEditor(heap, query.arena, [entry]);
    for (const [offset, input] of spec.inputs.entries()) {
      const { rowset, deletes, liveRows } = tablet[spec.start + offset];
      for (let first = 0; liveRows < input.liveRows && first < entry.rowCount; first += RUN_ROWS, yield) {
        scratch.reset();
        const count = Math.min(RUN_ROWS, entry.rowCount - first);
        const refs = scratch.allocate(count * REF_BYTES);
        editor.delete(
          refs,
          heap.kernels.findDeletedOrigins(
            origins + first * REF_BYTES,
            count,
            rowset,
            deletes,
            entry.rowset,
            first,
            refs,
          ),
          scratch,
        );
      }
    }
    const compacted = tablet.toSpliced(spec.start, spec.inputs.length, editor.edited(entry));
    query.caller.written = { tablets: tablets.with(spec.tablet, compacted), changes: 0 };
  },
);
