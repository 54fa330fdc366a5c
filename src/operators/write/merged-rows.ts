import { IS_TRUE } from '../../bindings/generated.js';
import { MorselError } from '../../types/errors.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { readValue } from '../../wasm/values.js';

/**
 * The rows that a `MERGE` adds. After the table's columns come a BOOLEAN, which is TRUE in those rows, and a message,
 * which is NULL unless the row's action is `ERROR`.
 */
export function rowsToAdd({ columns, rowCount }: Chunk, scratch: Scratch): Chunk | undefined {
  const { heap } = scratch;
  const [isAdded, errors] = columns.slice(-2).map((column) => column.flat());
  if (!errors.validity || heap.kernels.countBits(errors.validity, rowCount) > 0) {
    let row = 0;
    while (readValue(heap, errors, row) === null) row++;
    throw new MorselError('CONSTRAINT', String(readValue(heap, errors, row)));
  }
  const indices = scratch.allocate(rowCount * 4);
  const count = heap.kernels.keepRows(IS_TRUE, isAdded.data, isAdded.validity, 0, rowCount, indices);
  const rows = new Chunk(columns.slice(0, -2), rowCount);
  return count === 0 ? undefined : count === rowCount ? rows : rows.select(new Selection(indices, count, scratch));
}
