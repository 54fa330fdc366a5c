import {
  add128,
  divide128,
  fromF64,
  fromI64,
  isNegative128,
  less128,
  low64,
  multiply128,
  subtract128,
  toF64,
} from '../scalar/int128';
import { MICROSECONDS_PER_DAY } from '../text/moment';
import { intervalAt, setInterval } from '../time/interval';
import { Physical, widthOf } from '../vector/physical';
import { flipNegative } from './extreme';
import { RankSearch, selectRank, startSearch } from './select-rank';

/** What is made of the two values that a quantile lies between. */
export enum Blend {
  /** The quantile is always one of the values. */
  None,
  /** An integer result is rounded toward zero. */
  Truncate,
  Round,
}

/** How far `findQuantiles` has come. It starts as zeros. */
@unmanaged
export class QuantileSearch extends RankSearch {
  group: u32;
  /** The bytes of the earlier groups' elements. */
  done: u32;
  /** The stage is 0 before the group's search, 1 while it seeks the lower value, and 2 while it seeks the upper. */
  stage: u32;
}

/** Doubles hold every integer up to here. */
const MAX_EXACT: f64 = 9007199254740992.0;

const MAX_EXACT_UNIT: f64 = 1e9;

function blendDoubles(from: f64, to: f64, share: f64): f64 {
  return from * (1 - share) + to * share;
}

/** Large values go by their distance, to keep their last digits. Across zero that could overflow, and has no use. */
function blendWords(from: i64, to: i64, share: f64, blend: Blend): i64 {
  const base = (from ^ to) < 0 || max(abs(<f64>from), abs(<f64>to)) < MAX_EXACT ? 0 : from;
  const low = <f64>(from - base);
  const high = <f64>(to - base);
  // A result that is cut must not fall just short of two equal values.
  const value = blend === Blend.Truncate ? low + (high - low) * share : blendDoubles(low, high, share);
  const whole = trunc(value);
  const rounding = blend === Blend.Round && abs(value - whole) >= 0.5 ? copysign(1, value) : 0;
  return base + <i64>(whole + rounding);
}

/** Whether a share is a whole number of parts of this unit, and a double is precise enough to say how many. */
function countsParts(unit: f64, blend: Blend): bool {
  return blend === Blend.Truncate && unit > 1 && unit <= MAX_EXACT_UNIT;
}

/** A DECIMAL is cut toward zero, so the least rounding error would cost it a whole last digit. */
function blendExactly(from: i64, to: i64, share: f64, unit: f64): i64 {
  const divisor = fromF64(unit);
  const step = multiply128(subtract128(fromI64(to), fromI64(from)), fromF64(nearest(share * unit)));
  return <i64>low64(divide128(add128(multiply128(fromI64(from), divisor), step), divisor));
}

/** As in DuckDB, a distance that a double cannot hold is rounded to one. */
function blendWide(from: v128, to: v128, share: f64, unit: f64): v128 {
  const distance = subtract128(to, from);
  const overflows = isNegative128(distance) !== less128(to, from);
  if (overflows) return fromF64(toF64(from) + (toF64(to) - toF64(from)) * share);
  const isExact = countsParts(unit, Blend.Truncate) && abs(toF64(distance)) < MAX_EXACT;
  return add128(
    from,
    isExact ? fromI64(blendExactly(0, low64(distance), share, unit)) : fromF64(toF64(distance) * share),
  );
}

/** `from` and `to` are elements, and `out` is a value of a vector. `unit` is the denominator of the quantile. */
export function writeBlend(
  physical: Physical,
  from: usize,
  to: usize,
  share: f64,
  unit: f64,
  blend: Blend,
  out: usize,
): void {
  const word = load<i64>(from);
  if (physical === Physical.I32) store<i32>(out, <i32>word);
  else if (physical === Physical.I64) {
    if (!share) store<i64>(out, word);
    else if (countsParts(unit, blend)) store<i64>(out, blendExactly(word, load<i64>(to), share, unit));
    else store<i64>(out, blendWords(word, load<i64>(to), share, blend));
  } else if (physical === Physical.F64) {
    const value = reinterpret<f64>(flipNegative(word));
    store<f64>(out, share ? blendDoubles(value, reinterpret<f64>(flipNegative(load<i64>(to))), share) : value);
  } else if (physical === Physical.Interval && share) {
    const length = blendWords(intervalAt(from, 0).length, intervalAt(to, 0).length, share, blend);
    setInterval(intervalAt(out, 0), 0, length / MICROSECONDS_PER_DAY, length % MICROSECONDS_PER_DAY);
  } else v128.store(out, share ? blendWide(v128.load(from), v128.load(to), share, unit) : v128.load(from));
}

/** Counted from 0. Without a blend, it is of the first value that has this fraction of all at or before it. */
export function quantilePosition(size: u32, numerator: f64, unit: f64, blend: Blend): f64 {
  const n = <f64>size;
  return blend ? (n - 1) * (numerator / unit) : max(n - floor((n * unit - n * numerator) / unit), 1) - 1;
}

/**
 * Writes the quantile `numerator / unit` of each group. The groups' elements lie one group after another, and `counts`
 * says how many each has. It reorders them, and compares about `budget` bytes in one call. Returns whether all groups
 * are done.
 */
export function findQuantiles(
  search: QuantileSearch,
  physical: Physical,
  elements: usize,
  counts: usize,
  count: u32,
  numerator: f64,
  unit: f64,
  isDescending: bool,
  blend: Blend,
  out: usize,
  budget: u32,
): bool {
  const width = max<u32>(widthOf(physical), 8);
  search.budget = budget;
  for (; search.group < count; search.group++) {
    const size = load<u32>(counts + (search.group << 3));
    const result = out + search.group * widthOf(physical);
    if (!size) {
      if (width === 16) v128.store(result, i64x2.splat(0));
      continue;
    }
    const position = quantilePosition(size, numerator, unit, blend);
    const share = position - floor(position);
    const first = elements + search.done;
    const from = first + (isDescending ? size - 1 - <u32>position : <u32>position) * width;
    const to = share ? (isDescending ? from - width : from + width) : from;
    if (!search.stage) {
      startSearch(search, first, first + size * width);
      search.stage = 1;
    }
    if (search.stage === 1) {
      if (!selectRank(search, physical, min(from, to))) return false;
      startSearch(search, search.high, search.outerHigh);
      search.stage = 2;
    }
    if (share && !selectRank(search, physical, max(from, to))) return false;
    writeBlend(physical, from, to, share, unit, blend, result);
    search.done += size * width;
    search.stage = 0;
  }
  return true;
}
