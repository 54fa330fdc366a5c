import { IS_NULL, IS_TRUE, Physical, StringViewLayout } from '../bindings/generated.js';
import { physicalOf } from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { readValue, vectorOf } from '../wasm/values.js';
import { ConstantVector, type Vector } from '../wasm/vector.js';
import { type Comparison, compareVectors, ordinalOfFirst } from '../wasm/vector-operations.js';
import type { OrdinalInterval } from './column-facts.js';
import type { KeyColumn } from './key-codec.js';
import type { RepeatFilter } from './repeat-filter.js';

const MIN_ORDINAL = -(2n ** 63n);
const MAX_ORDINAL = 2n ** 63n - 1n;
export const ALL_ORDINALS: OrdinalInterval = { low: MIN_ORDINAL, high: MAX_ORDINAL };
/** This few rows are cheaper to sort than to test by another key. */
const MAX_UNTESTED_TIES = 16;
/** The last row's text is stored afresh for each chunk. */
const MAX_COMPARED_BYTES = 4096;

/** Where a value sorts, beside that of the last row. */
type Place = 'before' | 'tied' | 'beforeOrTied';

const COMPARISONS: Readonly<Record<Place, readonly [ascending: Comparison, descending: Comparison]>> = {
  before: ['<', '>'],
  tied: ['=', '='],
  beforeOrTied: ['<=', '>='],
};

const NO_ORDINALS: OrdinalInterval = { low: MAX_ORDINAL, high: MIN_ORDINAL };

/** The ordinals in that place beside this one, or beside NULL. */
function ordinalsAt(place: Place, { descending, nullsFirst }: KeyColumn, ordinal: bigint | undefined): OrdinalInterval {
  if (ordinal === undefined) return nullsFirst || place === 'tied' ? NO_ORDINALS : ALL_ORDINALS;
  if (place === 'tied') return { low: ordinal, high: ordinal };
  const gap = place === 'before' ? 1n : 0n;
  const [low, high] = descending ? [ordinal + gap, MAX_ORDINAL] : [MIN_ORDINAL, ordinal - gap];
  return low > high ? NO_ORDINALS : { low, high };
}

/** What a later row's keys must be for it to come before the last row that a top-N holds. */
export class Cutoff {
  /** The first key's ordinals that may win in any order of arrival, as the rows of another driver have. */
  readonly withTies: OrdinalInterval;
  private readonly key: KeyColumn;
  /** The ordinal of the last row's key, unless that is NULL. */
  private readonly ordinal?: bigint;
  /** The last row's key if it is a text that is not too long. Texts often share the bytes that an ordinal holds. */
  private readonly text?: Value;
  /** Whether a tie in this key is a tie in all. */
  private readonly isDecisive: boolean;
  /** This is set where the next key decides among the rows that tie in this one. */
  private readonly tieBreak?: Cutoff;

  /** `last` is a chunk of one row, the last that is wanted so far. */
  constructor([key, ...laterKeys]: readonly KeyColumn[], last: Chunk, scratch: Scratch) {
    const { heap } = scratch;
    const value = last.columns[key.column].flat();
    const physical = physicalOf(key.type);
    this.key = key;
    this.ordinal = ordinalOfFirst(value, heap);
    const isNull = this.ordinal === undefined;
    this.withTies = isNull ? ALL_ORDINALS : ordinalsAt('beforeOrTied', key, this.ordinal);
    if (!isNull && physical === Physical.String && heap.get(value.data + StringViewLayout.length) <= MAX_COMPARED_BYTES)
      this.text = readValue(heap, value, 0);
    const isExact = isNull || this.text !== undefined || (physical !== Physical.String && physical !== Physical.I128);
    this.isDecisive = isExact && laterKeys.length === 0;
    if (isExact && laterKeys.length > 0) this.tieBreak = new Cutoff(laterKeys, last, scratch);
  }

  /**
   * The rows that may still win. Those that agree in all the keys keep their order. A text that has lost can never win,
   * so `losers` remembers those of the first key from one cutoff to the next. A tie loses, unless `keepsTies` is set.
   */
  select(chunk: Chunk, scratch: Scratch, losers?: RepeatFilter, keepsTies = false): Selection {
    const { tieBreak } = this;
    const values = chunk.columns[this.key.column];
    const place = this.isDecisive && !keepsTies ? 'before' : 'beforeOrTied';
    const contenders = this.contendersAmong(place, values, chunk.rowCount, scratch, losers);
    if (!tieBreak || contenders.count <= MAX_UNTESTED_TIES) return contenders;
    const rows = contenders.count === chunk.rowCount ? chunk : chunk.select(contenders);
    const keys = rows.columns[this.key.column];
    const ties = this.rowsAt('tied', keys, rows.rowCount, scratch);
    if (ties.count === 0) return contenders;
    if (ties.count === chunk.rowCount) return tieBreak.select(chunk, scratch, undefined, keepsTies);
    const winners = this.rowsAt('before', keys, rows.rowCount, scratch);
    const kept = tieBreak.select(rows.select(ties), scratch, undefined, keepsTies);
    scratch.heap.kernels.gatherValues(4, ties.indices, kept.indices, kept.count, winners.indices + winners.count * 4);
    return within(contenders, new Selection(winners.indices, winners.count + kept.count, scratch));
  }

  private contendersAmong(
    place: Place,
    values: Vector,
    count: number,
    scratch: Scratch,
    losers?: RepeatFilter,
  ): Selection {
    const unknown = losers?.newRows(values, 0, count, scratch);
    if (!losers || !unknown) return this.rowsAt(place, values, count, scratch);
    if (unknown.count === 0) return unknown;
    const contenders = this.rowsAt(place, values.select(unknown), unknown.count, scratch);
    return contenders.count === 0 ? contenders : losers.forget(within(unknown, contenders));
  }

  /** The selection has room for all the rows. */
  private rowsAt(place: Place, values: Vector, count: number, scratch: Scratch): Selection {
    const { key, ordinal, text } = this;
    const { kernels } = scratch.heap;
    const flat = values.flat();
    const { type, data, validity } = flat;
    const keepsNulls = ordinal === undefined ? place !== 'before' : place !== 'tied' && key.nullsFirst === true;
    const rows = scratch.allocate(count * 4);
    if (text === undefined) {
      const { low, high } = ordinalsAt(place, key, ordinal);
      const kept = kernels.selectContenders(physicalOf(type), data, validity, count, low, high, keepsNulls, rows);
      return new Selection(rows, kept, scratch);
    }
    const bound = new ConstantVector(vectorOf(scratch, type, [text]), count, scratch).flat();
    const truths = scratch.allocate(count * 4);
    compareVectors(COMPARISONS[place][key.descending ? 1 : 0], flat, bound, count, truths, scratch.heap);
    const wanted = keepsNulls ? IS_TRUE | IS_NULL : IS_TRUE;
    return new Selection(rows, kernels.keepRows(wanted, truths, validity, 0, count, rows), scratch);
  }
}

/** The rows of `outer` that `inner` picks. */
function within(outer: Selection, inner: Selection): Selection {
  return new Selection(inner.pick(outer.indices, 4), inner.count, inner.scratch);
}
