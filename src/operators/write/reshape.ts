import { compileExpr } from '../../expr/evaluate.js';
import { type Expr, isRowIndependent } from '../../expr/expr.js';
import type { OperatorFactory, OperatorSpec } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { allocateRowset, type RowsetEntry, segmentOf } from '../../storage/rowset.js';
import type { TableSchema } from '../../storage/schema.js';
import { SegmentWriter } from '../../storage/segment-writer.js';
import type { Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import { SEGMENT_STRIDE } from '../../wasm/generated.js';
import { Scratch } from '../../wasm/scratch.js';
import type { FlatVector } from '../../wasm/vector.js';
import { taskFactory } from '../task-operator.js';
import { checkNotNull } from './constraints.js';

/** Adds or drops columns. Rows keep their numbers, so the other columns, the indexes and the deletes are not copied. */
export interface ReshapeSpec extends OperatorSpec {
  readonly kind: 'reshape';
  readonly table: number;
  readonly schema: TableSchema;
  /** For each column of the schema, its position before, or the default of a new one. */
  readonly sources: readonly (number | Expr)[];
}

/** A segment's writer reads each block twice, and must get the same values even from `random()`. */
function defaultReader(
  value: Expr,
  schema: TableSchema,
  query: QueryContext,
  kept: Scratch,
): (first: number, count: number) => FlatVector {
  const evaluate = compileExpr(value, query);
  const blocks = new Map<number, FlatVector>();
  return (first, count) => {
    const key = isRowIndependent(value) ? count : first;
    const values = blocks.get(key) ?? evaluate(new Chunk([], count), kept).flat();
    checkNotNull(query.heap, schema, new Chunk([values], count));
    blocks.set(key, values);
    return values;
  };
}

function* reshaped(
  { schema, sources }: ReshapeSpec,
  entry: RowsetEntry,
  query: QueryContext,
  scratch: Scratch,
): Steps<RowsetEntry> {
  const { heap } = query;
  const { rowCount } = entry;
  const rowset = allocateRowset(heap, query.arena, sources.length, rowCount, true);
  for (const [position, source] of sources.entries()) {
    const segment = segmentOf(rowset, position);
    if (typeof source === 'number') {
      heap.copy(segment, segmentOf(entry.rowset, source), SEGMENT_STRIDE);
      continue;
    }
    const column = schema.columns[position];
    const kept = new Scratch(heap, query.arena);
    const read = defaultReader(source, { ...schema, columns: [column] }, query, kept);
    yield* new SegmentWriter({ rowset, segment, type: column.type, rowCount, isLasting: true, read }, scratch).write();
    kept.release();
    yield;
  }
  return { ...entry, rowset, lenders: [...(entry.lenders ?? []), entry.rowset] };
}

export const reshapeFactory: OperatorFactory<ReshapeSpec> = taskFactory(function* (spec, query, scratch) {
  const tablets: RowsetEntry[][] = [];
  for (const tablet of query.data.tables[spec.table]) {
    const entries: RowsetEntry[] = [];
    for (const entry of tablet) entries.push(yield* reshaped(spec, entry, query, scratch));
    tablets.push(entries);
  }
  query.caller.written = { tablets, changes: 0 };
});
