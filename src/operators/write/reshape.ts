import { compileExpr } from '../../evaluation/evaluate.js';
import { castVector } from '../../expr/cast.js';
import { describeValue } from '../../expr/describe.js';
import { type Expr, isRowIndependent } from '../../expr/expr.js';
import { firstLossByParts } from '../../expr/nested-loss.js';
import type { OperatorFactory, OperatorSpec } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { IndexWriter } from '../../storage/index-writer.js';
import { RowsetReader } from '../../storage/rows-reader.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import { reshapeRowset } from '../../storage/rowset-writer.js';
import { type ColumnSchema, storedColumns, type TableSchema } from '../../storage/schema.js';
import type { SegmentRequest } from '../../storage/segment-draft.js';
import { type StoredColumn, StoredRows } from '../../storage/stored-rows.js';
import { allFieldColumnsOf, inSegmentOrder, segmentTypeOf, segmentValuesOf } from '../../storage/struct-columns.js';
import { MorselError } from '../../types/errors.js';
import { typeText } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';
import { taskFactory } from '../task-operator.js';
import { checkNotNull } from './constraints.js';

/** Adds, drops or converts columns. Rows keep their numbers, so the other columns, their indexes and the deletes are not copied. */
export interface ReshapeSpec extends OperatorSpec {
  readonly kind: 'reshape';
  readonly table: number;
  readonly before: TableSchema;
  readonly schema: TableSchema;
  /** For each column of the schema, its position before, the column that it is converted from, or a new one's default. */
  readonly sources: readonly (number | StoredColumn | Expr)[];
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

/** Fails if a live row's value would change. */
function* checkConversion(
  entry: RowsetEntry,
  source: StoredColumn,
  { name, type }: ColumnSchema,
  scratch: Scratch,
): Steps {
  for (const reader = new RowsetReader(scratch.heap, entry.rowset, entry.deletes); !reader.isDone; yield) {
    scratch.reset();
    const rows = reader.read(scratch, MAX_CHUNK_ROWS);
    if (!rows) continue;
    const values = rows.read(source);
    const row = firstLossByParts(values, type, rows.count, scratch);
    if (row < 0) continue;
    const value = describeValue(source.type, readValue(scratch.heap, values, row));
    const problem = `would have to become ${typeText(type)}, which cannot hold its value ${value} exactly`;
    throw new MorselError('CONVERSION', `For the new rows, column "${name}" ${problem}`);
  }
}

/** A deleted row may hold a value that does not convert, and becomes NULL. */
function convertingReader(
  { rowset }: RowsetEntry,
  source: StoredColumn,
  { type }: ColumnSchema,
): SegmentRequest['read'] {
  return (first, count, scratch) =>
    castVector(StoredRows.span(rowset, first, count, scratch).read(source), type, true, count, scratch);
}

function withFields(schema: TableSchema, position: number): StoredColumn[] {
  const [column] = storedColumns(schema, [position]);
  return [column, ...allFieldColumnsOf(column)];
}

function* reshaped(
  { before, schema, sources }: ReshapeSpec,
  entry: RowsetEntry,
  query: QueryContext,
  scratch: Scratch,
): Steps<RowsetEntry> {
  const { heap } = query;
  const kept = new Scratch(heap, query.arena);
  for (const [position, source] of sources.entries())
    if (typeof source !== 'number' && 'column' in source)
      yield* checkConversion(entry, source, schema.columns[position], scratch);
  const columns = sources.map((source, position) => {
    if (typeof source === 'number') return withFields(before, source).map(({ column }) => column);
    const column = schema.columns[position];
    const read: SegmentRequest['read'] =
      'column' in source
        ? convertingReader(entry, source, column)
        : defaultReader(source, { ...schema, columns: [column] }, query, kept);
    return withFields(schema, position).map(
      (stored, segment): Pick<SegmentRequest, 'type' | 'read'> => ({
        type: segmentTypeOf(stored),
        read: (first, count, room) => segmentValuesOf(read(first, count, room), count, room)[segment].flat(),
      }),
    );
  });
  const rowset = yield* reshapeRowset(
    entry.rowset,
    inSegmentOrder<(typeof columns)[0][0]>(columns),
    query.arena,
    scratch,
  );
  kept.release();
  const indexes = [...entry.indexes];
  // No column of a primary key is ever rewritten: the rows are sorted by it.
  for (const [position, { columns }] of schema.indexes.entries()) {
    if (columns.every((column) => typeof sources[column] === 'number')) continue;
    indexes[position] = yield* new IndexWriter(
      heap,
      query.arena,
      rowset,
      storedColumns(schema, columns),
    ).writeSecondary();
  }
  return { ...entry, rowset, indexes };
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
