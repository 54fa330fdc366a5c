// The aggregates that keep all of a group's values: quantiles and `string_agg`.

import { MorselError } from '../../types/errors.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import {
  Blend,
  FlatteningLayout,
  JoiningLayout,
  Physical,
  QuantileSearchLayout,
  StateKind,
  ValueListLayout,
} from '../../wasm/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import { physicalOf, widthOf } from '../../wasm/physical.js';
import { bitmapBytes } from '../../wasm/scratch.js';
import { vectorOf } from '../../wasm/values.js';
import type { Vector } from '../../wasm/vector.js';
import type { Accumulator, Update } from './accumulators.js';
import type { Reading } from './readers.js';
import type { StateUse } from './signature.js';

/** Copying or comparing this much takes well under a millisecond. */
const BYTES_PER_STEP = 2 ** 19;
const STRINGS_PER_STEP = 2 ** 13;

/** Views of copies that last as long as the states. */
function keepStrings({ heap, scratch, owner, count }: Update, views: Pointer): Pointer {
  const bytes = heap.kernels.outOfLineBytes(views, count);
  if (bytes === 0) return views;
  const copies = scratch.allocate(count * 16);
  heap.copy(copies, views, count * 16);
  heap.kernels.moveStrings(copies, count, heap.allocate(owner, bytes));
  return copies;
}

const VALUE_LIST: Accumulator = {
  kind: StateKind.List,
  bytes: ValueListLayout.byteLength,
  countOffset: ValueListLayout.count,
  update(update: Update, vector: Vector): void {
    const { heap, scratch, owner, groups, offset, count } = update;
    const { type, data, validity } = vector.flat();
    const physical = physicalOf(type);
    const values = physical === Physical.String ? keepStrings(update, data) : data;
    const waiting = scratch.allocate(count * 4 + 4);
    const bytes = heap.kernels.appendToLists(groups, offset, physical, values, validity, count, waiting);
    if (bytes > 0) heap.kernels.growLists(groups, offset, physical, values, waiting, heap.allocate(owner, bytes));
  },
};

/** Lends `use` a copy of all the groups' elements, one group after the other. */
function* withElements(reading: Reading, use: (elements: Pointer, total: number) => Steps): Steps {
  const { kernels, scratch, argument, states, stride, count } = reading;
  const total = kernels.countElements(states, stride, count);
  const elements = scratch.heap.allocate(scratch.owner, total * Math.max(widthOf(argument), 8));
  const job = scratch.allocateZeroed(FlatteningLayout.byteLength);
  while (!kernels.flattenLists(job, states, stride, count, elements, BYTES_PER_STEP)) yield;
  yield* use(elements, total);
  scratch.heap.free(elements);
}

/** A double that is written with few digits, such as the parameter 0.9, stands for just that decimal. */
function asRatio(fraction: number): [numerator: number, unit: number] {
  const unit = 1e6;
  const numerator = Math.round(fraction * unit);
  return numerator / unit === fraction ? [numerator, unit] : [fraction, 1];
}

/** A DECIMAL fraction stays exact, so that 0.55 of 100 values is the 55th. A negative one counts from the top. */
export function fractionOf(
  { call, option }: Pick<Reading, 'call' | 'option'>,
  blend: Blend,
): {
  numerator: number;
  unit: number;
  isDescending: boolean;
} {
  const type = call.option?.type;
  const given = option === null ? Number.NaN : Number(option ?? 0.5);
  const [numerator, unit] =
    type?.name === 'DECIMAL'
      ? [given, Number(10n ** BigInt(type.scale))]
      : blend === Blend.Truncate
        ? asRatio(given)
        : [given, 1];
  const least = call.direction ? 0 : -1;
  if (!(numerator >= least * unit && numerator <= unit)) {
    const shown = option === null ? 'NULL' : numerator / unit;
    throw new MorselError('BINDER', `The fraction of ${call.name} must be from ${least} to 1, and is ${shown}`);
  }
  return { numerator: Math.abs(numerator), unit, isDescending: call.direction?.descending ?? numerator < 0 };
}

/** Without a fraction, the median. */
export function quantileState(blend: Blend): StateUse {
  function read(reading: Reading): Steps {
    const { kernels, scratch, argument, count, counts, out } = reading;
    const { numerator, unit, isDescending } = fractionOf(reading, blend);
    const search = scratch.allocateZeroed(QuantileSearchLayout.byteLength);
    const quantile = [numerator, unit, isDescending, blend] as const;
    const physical = physicalOf(argument);
    return withElements(reading, function* (elements) {
      while (!kernels.findQuantiles(search, physical, elements, counts, count, ...quantile, out, BYTES_PER_STEP)) yield;
    });
  }
  return { accumulator: () => VALUE_LIST, read, blend };
}

function readJoined(reading: Reading): Steps {
  const { kernels, scratch, option = ',', count, counts, out, validity } = reading;
  if (option === null) kernels.clearBytes(validity, bitmapBytes(count));
  const separator = vectorOf(scratch, VARCHAR, [option]).data;
  return withElements(reading, function* (views, total) {
    let bytes = total * kernels.totalLength(separator, 1);
    for (let first = 0; first < total; first += STRINGS_PER_STEP) {
      if (first > 0) yield;
      bytes += kernels.totalLength(views + first * 16, Math.min(STRINGS_PER_STEP, total - first));
    }
    const text = scratch.allocate(bytes);
    const job = scratch.allocateZeroed(JoiningLayout.byteLength);
    while (!kernels.joinStrings(job, views, counts, count, separator, text, out, STRINGS_PER_STEP)) yield;
  });
}

export const JOINED_STRINGS: StateUse = { accumulator: () => VALUE_LIST, read: readJoined };
