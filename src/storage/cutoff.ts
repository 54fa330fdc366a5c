import { Physical } from '../bindings/generated.js';
import { physicalOf } from '../types/sql-type.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { ordinalOfFirst } from '../wasm/vector-operations.js';
import type { KeyColumn } from './key-codec.js';

const MIN_ORDINAL = -(2n ** 63n);
const MAX_ORDINAL = 2n ** 63n - 1n;

/** What a later row's first key must be for it to come before the last row that a top-N holds. */
export class Cutoff {
  private readonly key: KeyColumn;
  private low = MIN_ORDINAL;
  private high = MAX_ORDINAL;
  private readonly keepsNulls: boolean;

  /** `last` has that one row. */
  constructor(keys: readonly KeyColumn[], last: Chunk, { heap }: Scratch) {
    this.key = keys[0];
    const { column, type, descending, nullsFirst = false } = this.key;
    const ordinal = ordinalOfFirst(last.columns[column].flat(), heap);
    const isNull = ordinal === undefined;
    const physical = physicalOf(type);
    // A tie loses to the earlier row, unless another key may break it, or the ordinal is only part of the value.
    const tiesLose = keys.length === 1 && (isNull || (physical !== Physical.String && physical !== Physical.I128));
    this.keepsNulls = isNull ? !tiesLose : nullsFirst;
    if (!isNull) {
      if (descending) this.low = tiesLose && ordinal < MAX_ORDINAL ? ordinal + 1n : ordinal;
      else this.high = tiesLose && ordinal > MIN_ORDINAL ? ordinal - 1n : ordinal;
    } else if (nullsFirst) [this.low, this.high] = [MAX_ORDINAL, MIN_ORDINAL];
  }

  /** The rows that may still win. */
  select({ columns, rowCount }: Chunk, scratch: Scratch): Selection {
    const { low, high, keepsNulls } = this;
    const { type, data, validity } = columns[this.key.column].flat();
    const rows = scratch.allocate(rowCount * 4);
    const count = scratch.heap.kernels.selectContenders(
      physicalOf(type),
      data,
      validity,
      rowCount,
      low,
      high,
      keepsNulls,
      rows,
    );
    return new Selection(rows, count, scratch);
  }
}
