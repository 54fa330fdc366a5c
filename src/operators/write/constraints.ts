import { describeValue } from '../../expr/describe.js';
import { PACKED_KEY_BYTES, WIDE_KEY_BYTES } from '../../storage/key-codec.js';
import { MatchCursor } from '../../storage/match-cursor.js';
import { ProbeBatch, RANGE_BYTES } from '../../storage/probe-batch.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import { type IndexSchema, storedColumns, type TableSchema } from '../../storage/schema.js';
import { MorselError } from '../../types/errors.js';
import type { Steps } from '../../types/steps.js';
import { type Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import { IndexRunLayout } from '../../wasm/generated.js';
import type { Heap } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { StoredRows } from '../../wasm/stored-rows.js';
import { readValue } from '../../wasm/values.js';

export function checkNotNull(heap: Heap, schema: TableSchema, chunk: Chunk): void {
  for (const [position, { name, notNull }] of schema.columns.entries()) {
    const validity = notNull && chunk.columns[position].flat().validity;
    if (validity && heap.kernels.countBits(validity, chunk.rowCount) < chunk.rowCount) {
      throw new MorselError('CONSTRAINT', `Column "${name}" of table "${schema.name}" cannot be NULL`);
    }
  }
}

function duplicateKeyError(schema: TableSchema, key: IndexSchema, row: StoredRows, heap: Heap): MorselError {
  const parts = storedColumns(schema, key.columns).map(
    (column) =>
      `${schema.columns[column.column].name} = ${describeValue(column.type, readValue(heap, row.read(column), 0))}`,
  );
  return new MorselError('CONSTRAINT', `Duplicate primary key in table "${schema.name}": ${parts.join(', ')}`);
}

/** Fails if a key of the new rowset repeats, or is in one of the others. */
export function* checkPrimaryKey(
  schema: TableSchema,
  added: RowsetEntry,
  others: readonly RowsetEntry[],
  scratch: Scratch,
): Steps {
  const { heap } = scratch;
  const [key] = schema.indexes;
  const columns = storedColumns(schema, key.columns);
  const isWide = heap.get(added.indexes[0] + IndexRunLayout.isWide) !== 0;
  const keys = heap.get(added.indexes[0] + IndexRunLayout.keys);
  for (let first = 0; first < added.rowCount; first += MAX_CHUNK_ROWS, yield) {
    scratch.reset();
    const withNext = Math.min(MAX_CHUNK_ROWS + 1, added.rowCount - first);
    const repeat = heap.kernels.firstRepeatedKey(
      isWide,
      keys + first * (isWide ? WIDE_KEY_BYTES : PACKED_KEY_BYTES),
      withNext,
    );
    if (repeat >= 0)
      throw duplicateKeyError(schema, key, StoredRows.stretch(added.rowset, first + repeat, 1, scratch), heap);
    if (others.length === 0) continue;

    const rows = StoredRows.stretch(added.rowset, first, Math.min(MAX_CHUNK_ROWS, withNext), scratch);
    const probes = new ProbeBatch({ equalities: columns.map((column) => rows.read(column)) }, rows.count, scratch);
    const ranges = scratch.allocate(rows.count * RANGE_BYTES);
    for (const {
      rowset,
      indexes: [index],
    } of others) {
      if (probes.search(index, ranges) <= 0) continue;
      const { refs } = new MatchCursor([{ rowset, index, ranges }], rows.count, scratch).next(1, scratch);
      throw duplicateKeyError(schema, key, StoredRows.fromRefs(refs, 1, scratch), heap);
    }
  }
}
