import { compilePredicate } from '../../evaluation/evaluate.js';
import { not } from '../../expr/conditions.js';
import { describeValue } from '../../expr/describe.js';
import type { EvaluationContext } from '../../expr/evaluator.js';
import type { Expr } from '../../expr/expr.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { type OrdinalInterval, ordinalRangeOf, overlap } from '../../storage/column-facts.js';
import { RowsetReader } from '../../storage/rows-reader.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import { storedColumns, type TableSchema } from '../../storage/schema.js';
import type { StoredRows } from '../../storage/stored-rows.js';
import { MorselError } from '../../types/errors.js';
import type { Steps } from '../../types/steps.js';
import { type Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Heap } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import type { Reference } from './references.js';
import { RepeatedKeys } from './repeated-keys.js';

/** What a write checks beside NULLs and unique keys. */
export interface Rules {
  /** A condition reads the table's columns by their positions, and `failure` is the message for a row where it is FALSE. */
  readonly checks: readonly { readonly condition: Expr; readonly failure: string }[];
  /** The table's own foreign keys. */
  readonly references: readonly Reference[];
  /** The foreign keys that refer to it. */
  readonly referrers: readonly Reference[];
}

export function compileChecks({ checks }: Rules, query: EvaluationContext): (rows: Chunk, scratch: Scratch) => void {
  const predicates = checks.map(({ condition }) => compilePredicate([not(condition)], query));
  return (rows, scratch) => {
    const failed = predicates.findIndex((breaks) => breaks(rows, scratch)?.count !== 0);
    if (failed >= 0) throw new MorselError('CONSTRAINT', checks[failed].failure);
  };
}

export function nullFailure(schema: TableSchema, column: number): string {
  return `Column "${schema.columns[column].name}" of table "${schema.name}" cannot be NULL`;
}

export function checkNotNull(heap: Heap, schema: TableSchema, chunk: Chunk): void {
  for (let position = 0; position < schema.columns.length; position++) {
    const validity = schema.columns[position].notNull && chunk.columns[position].flat().validity;
    if (validity && heap.kernels.countBits(validity, chunk.rowCount) < chunk.rowCount) {
      throw new MorselError('CONSTRAINT', nullFailure(schema, position));
    }
  }
}

function duplicateKeyError(heap: Heap, schema: TableSchema, index: number, rows: StoredRows): MorselError {
  const { columns, isPrimary } = schema.indexes[index];
  const parts = storedColumns(schema, columns).map((column) => {
    const value = readValue(heap, rows.read(column), 0);
    return `${schema.columns[column.column].name} = ${describeValue(column.type, value)}`;
  });
  return new MorselError(
    'CONSTRAINT',
    `Duplicate ${isPrimary ? 'primary' : 'unique'} key in table "${schema.name}": ${parts.join(', ')}`,
  );
}

/** Fails if a live row of the last entry repeats a key that it or another has. */
function* checkLast(schema: TableSchema, index: number, entries: readonly RowsetEntry[], scratch: Scratch): Steps {
  const keys = new RepeatedKeys(schema, index, entries, 'first');
  const { rowset, deletes } = entries[entries.length - 1];
  for (const reader = new RowsetReader(scratch.heap, rowset, deletes); !reader.isDone; yield) {
    scratch.reset();
    const rows = reader.read(scratch, MAX_CHUNK_ROWS);
    const repeats = rows && keys.select(rows, true, scratch);
    if (rows && repeats?.count) throw duplicateKeyError(scratch.heap, schema, index, rows.select(repeats));
  }
}

/** Fails if a live row of the tablet's entries from `firstNew` on repeats a key of the index. */
export function* checkUnique(
  schema: TableSchema,
  index: number,
  entries: readonly RowsetEntry[],
  firstNew: number,
  query: QueryContext,
  scratch: Scratch,
): Steps {
  const { file } = query.caller;
  for (let position = firstNew; position < entries.length; position++) {
    if (!file) {
      yield* checkLast(schema, index, entries.slice(0, position + 1), scratch);
      continue;
    }
    // Only the indexes of rowsets whose keys lie in the same range are worth loading.
    const entry = entries[position];
    const columns = storedColumns(schema, schema.indexes[index].columns);
    const rangeOf = ({ rowset }: RowsetEntry): OrdinalInterval => ordinalRangeOf(query.heap, rowset, columns[0].column);
    const range = rangeOf(entry);
    const rivals = [...entries.slice(0, position).filter((other) => overlap(rangeOf(other), range)), entry];
    const reads = [
      { entries: rivals, indexes: [index] },
      { entries: [entry], columns },
    ];
    yield* file.whileLoaded(reads, checkLast(schema, index, rivals, scratch), query);
  }
}
