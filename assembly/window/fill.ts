// `fill` computes in doubles. An anchor is a row whose value and axis are both finite: less than a limit in magnitude.

import { fromF64, toF64 } from '../scalar/int128';
import { isValid, putBit } from '../vector/bitmap';
import { Physical } from '../vector/physical';
import { entryAt, placeAt } from './partitions';

@unmanaged
export class FillColumn {
  limit: f64;
  values: usize;
  validity: usize;
  physical: Physical;
}

/** NaN stands for a NULL, and for what is not finite. */
function finiteAt(column: FillColumn, row: u32): f64 {
  const physical = column.physical;
  const values = column.values;
  let value: f64;
  if (physical === Physical.I32) value = load<i32>(values + (row << 2));
  else if (physical === Physical.I64) value = <f64>load<i64>(values + (row << 3));
  else value = physical === Physical.F64 ? load<f64>(values + (row << 3)) : toF64(v128.load(values + (row << 4)));
  return isValid(column.validity, row) && abs(value) < column.limit ? value : NaN;
}

export function markAnchors(values: FillColumn, axis: FillColumn, first: u32, count: u32, anchors: usize): void {
  for (let row = first; row < first + count; row++)
    putBit(anchors, row, <u32>!(isNaN(finiteAt(values, row)) || isNaN(finiteAt(axis, row))));
}

/**
 * `out` starts as a copy of the rows' values. Each NULL gets the value on the line through the anchors around it, or
 * through the nearest two, if that lies from `least` to `greatest`. `ranks` and `anchorRows` come from `indexValues`.
 */
export function fillGaps(
  values: FillColumn,
  axis: FillColumn,
  places: usize,
  ranks: usize,
  anchorRows: usize,
  least: f64,
  greatest: f64,
  isSingle: bool,
  count: u32,
  out: usize,
  outValidity: usize,
): void {
  const physical = values.physical;
  for (let index: u32 = 0; index < count; index++) {
    const place = placeAt(places, index);
    const isKnown = isValid(values.validity, place.row);
    putBit(outValidity, index, <u32>isKnown);
    const first = <i32>entryAt(ranks, place.partitionStart);
    const last = <i32>entryAt(ranks, place.partitionEnd) - 1;
    if (isKnown || last < first) continue;
    const at = finiteAt(axis, place.row);
    const rank = max(first, min(<i32>entryAt(ranks, place.row), last) - 1);
    const from = entryAt(anchorRows, rank);
    const to = entryAt(anchorRows, min(rank + 1, last));
    const run = finiteAt(axis, to) - finiteAt(axis, from);
    const share = run === 0 ? 0 : (at - finiteAt(axis, from)) / run;
    const start = finiteAt(values, from);
    const end = finiteAt(values, to);
    const rise = (end - start) * share;
    let value = start * (1 - share) + end * share;
    if (physical === Physical.I128) value = start + trunc(rise);
    else if (physical !== Physical.F64) value = share >= 0 && share <= 1 ? trunc(start + rise) : start + nearest(rise);
    if (isNaN(at) || !(value >= least && value <= greatest)) continue;
    putBit(outValidity, index, 1);
    if (physical === Physical.I32) store<i32>(out + (index << 2), <i32>value);
    else if (physical === Physical.I64) store<i64>(out + (index << 3), <i64>value);
    else if (physical === Physical.F64) store<f64>(out + (index << 3), isSingle ? <f64>(<f32>value) : value);
    else v128.store(out + (index << 4), fromF64(value));
  }
}
