import { IS_NULL, IS_TRUE, Physical, StringViewLayout } from '../bindings/generated.js';
import { physicalOf } from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { readValue, vectorOf } from '../wasm/values.js';
import { ConstantVector } from '../wasm/vector.js';
import { type Comparison, compareVectors, ordinalOfFirst } from '../wasm/vector-operations.js';
import type { OrdinalInterval } from './column-facts.js';
import type { KeyColumn } from './key-codec.js';

const MIN_ORDINAL = -(2n ** 63n);
const MAX_ORDINAL = 2n ** 63n - 1n;
export const ALL_ORDINALS: OrdinalInterval = { low: MIN_ORDINAL, high: MAX_ORDINAL };
/** This few rows are cheaper to sort than to test by another key. */
const MAX_UNTESTED_TIES = 16;
/** The last row's text is stored afresh for each chunk. */
const MAX_COMPARED_BYTES = 4096;

/** The values whose ordinal is from `low` to `high`, and perhaps the NULLs. */
interface Bounds {
  readonly low: bigint;
  readonly high: bigint;
  readonly keepsNulls: boolean;
}

const NO_VALUES = { low: MAX_ORDINAL, high: MIN_ORDINAL };

/** The values that come before the one with this ordinal, or before NULL, and with `orTies` also those that tie. */
function boundsBefore(
  { descending, nullsFirst = false }: KeyColumn,
  ordinal: bigint | undefined,
  orTies: boolean,
): Bounds {
  if (ordinal === undefined)
    return { ...(nullsFirst ? NO_VALUES : { low: MIN_ORDINAL, high: MAX_ORDINAL }), keepsNulls: orTies };
  const gap = orTies ? 0n : 1n;
  const [low, high] = descending ? [ordinal + gap, MAX_ORDINAL] : [MIN_ORDINAL, ordinal - gap];
  return { ...(low > high ? NO_VALUES : { low, high }), keepsNulls: nullsFirst };
}

/** What a later row's keys must be for it to come before the last row that a top-N holds. */
export class Cutoff {
  /** The first key's ordinals that may win in any order of arrival, as the rows of another driver have. */
  readonly withTies: OrdinalInterval;
  private readonly key: KeyColumn;
  private readonly contenders: Bounds;
  /** This is set where the next key decides among the rows that tie in this one. */
  private readonly tieBreak?: { readonly winners: Bounds; readonly ties: Bounds; readonly cutoff: Cutoff };
  /** A text that is not too long, which settles what its leading bytes leave open. */
  private readonly text?: { readonly value: Value; readonly comparison: Comparison };

  /** `last` has that one row. */
  constructor([key, ...laterKeys]: readonly KeyColumn[], last: Chunk, scratch: Scratch) {
    this.key = key;
    const ordinal = ordinalOfFirst(last.columns[key.column].flat(), scratch.heap);
    const physical = physicalOf(key.type);
    const isWholeValue = ordinal === undefined || (physical !== Physical.String && physical !== Physical.I128);
    this.withTies = ordinal === undefined ? ALL_ORDINALS : boundsBefore(key, ordinal, true);
    // A tie loses to the earlier row, unless another key may break it, or the ordinal is only part of the value.
    this.contenders = boundsBefore(key, ordinal, laterKeys.length > 0 || !isWholeValue);
    if (!isWholeValue && physical === Physical.String) {
      const vector = last.columns[key.column].flat();
      const orTies = laterKeys.length > 0 ? '=' : '';
      if (scratch.heap.get(vector.data + StringViewLayout.length) <= MAX_COMPARED_BYTES)
        this.text = { value: readValue(scratch.heap, vector, 0), comparison: `${key.descending ? '>' : '<'}${orTies}` };
    }
    if (laterKeys.length === 0 || !isWholeValue) return;
    this.tieBreak = {
      winners: boundsBefore(key, ordinal, false),
      ties:
        ordinal === undefined ? { ...NO_VALUES, keepsNulls: true } : { low: ordinal, high: ordinal, keepsNulls: false },
      cutoff: new Cutoff(laterKeys, last, scratch),
    };
  }

  /** The rows that may still win. Those that agree in all the keys keep their order. */
  select(chunk: Chunk, scratch: Scratch): Selection {
    const { tieBreak } = this;
    const contenders = this.within(this.contenders, chunk, scratch);
    if (contenders.count <= MAX_UNTESTED_TIES) return contenders;
    if (!tieBreak) return this.beforeText(contenders, chunk, scratch);
    const ties = this.within(tieBreak.ties, chunk, scratch);
    if (ties.count === 0) return contenders;
    if (ties.count === chunk.rowCount) return tieBreak.cutoff.select(chunk, scratch);
    const winners = this.within(tieBreak.winners, chunk, scratch);
    const kept = tieBreak.cutoff.select(chunk.select(ties), scratch);
    scratch.heap.kernels.gatherValues(4, ties.indices, kept.indices, kept.count, winners.indices + winners.count * 4);
    return new Selection(winners.indices, winners.count + kept.count, scratch);
  }

  /** The NULLs among the contenders stay. */
  private beforeText(contenders: Selection, { columns }: Chunk, scratch: Scratch): Selection {
    const { text, key } = this;
    if (!text) return contenders;
    const { count, indices } = contenders;
    const values = columns[key.column].select(contenders).flat();
    const bound = new ConstantVector(vectorOf(scratch, key.type, [text.value]), count, scratch).flat();
    const [wins, rows] = [scratch.allocate(count * 4), scratch.allocate(count * 4)];
    compareVectors(text.comparison, values, bound, count, wins, scratch.heap);
    const kept = scratch.heap.kernels.keepRows(IS_TRUE | IS_NULL, wins, values.validity, indices, count, rows);
    return new Selection(rows, kept, scratch);
  }

  /** The selection has room for all the chunk's rows. */
  private within({ low, high, keepsNulls }: Bounds, { columns, rowCount }: Chunk, scratch: Scratch): Selection {
    const { type, data, validity } = columns[this.key.column].flat();
    const { kernels } = scratch.heap;
    const rows = scratch.allocate(rowCount * 4);
    const count = kernels.selectContenders(physicalOf(type), data, validity, rowCount, low, high, keepsNulls, rows);
    return new Selection(rows, count, scratch);
  }
}
