import { describeValue } from '../../expr/describe.js';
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
import { RepeatedKeys } from './repeated-keys.js';

export function checkNotNull(heap: Heap, schema: TableSchema, chunk: Chunk): void {
  for (const [position, { name, notNull }] of schema.columns.entries()) {
    const validity = notNull && chunk.columns[position].flat().validity;
    if (validity && heap.kernels.countBits(validity, chunk.rowCount) < chunk.rowCount) {
      throw new MorselError('CONSTRAINT', `Column "${name}" of table "${schema.name}" cannot be NULL`);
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

/** Fails if a live row of the tablet's entries from `firstNew` on repeats a key of the index. */
export function* checkUnique(
  schema: TableSchema,
  index: number,
  entries: readonly RowsetEntry[],
  firstNew: number,
  scratch: Scratch,
): Steps {
  for (let position = firstNew; position < entries.length; position++) {
    const keys = new RepeatedKeys(schema, index, entries.slice(0, position + 1), 'first');
    const reader = new RowsetReader(scratch.heap, entries[position].rowset, entries[position].deletes);
    for (; !reader.isDone; yield) {
      scratch.reset();
      const rows = reader.read(scratch, MAX_CHUNK_ROWS);
      const repeats = rows && keys.select(rows, true, scratch);
      if (rows && repeats?.count) throw duplicateKeyError(scratch.heap, schema, index, rows.select(repeats));
    }
  }
}
