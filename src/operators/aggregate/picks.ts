import {
  ExtremeStringLayout as Held,
  Physical,
  PICK_DESCENDING,
  PICK_LATEST,
  PICK_NULLS_FIRST,
  PickLayout,
  StateKind,
} from '../../wasm/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import { physicalOf, widthOf } from '../../wasm/physical.js';
import { Selection } from '../../wasm/selection.js';
import type { Vector } from '../../wasm/vector.js';
import { type Accumulator, commonValidity, type Update } from './accumulators.js';
import type { Reading } from './readers.js';
import type { StateUse } from './signature.js';

const KEY = PickLayout.byteLength;
const VALUE = KEY + Held.byteLength;

function hold({ heap, owner }: Update, states: Pointer, offset: number, vector: Vector, rows: Selection): void {
  const { type, data, validity } = vector.select(rows).flat();
  const physical = physicalOf(type);
  const bytes = heap.kernels.holdValues(states, offset, physical, data, validity, rows.count);
  if (physical === Physical.String)
    heap.kernels.keepExtremeStrings(states, offset, rows.count, bytes && heap.allocate(owner, bytes));
}

function picking(flags: number, keepsNulls: boolean): Accumulator {
  return {
    kind: StateKind.Pick,
    bytes: VALUE + Held.byteLength,
    countOffset: VALUE + Held.hasValue,
    update(update: Update, values: Vector, gates: Vector, keys: Vector = gates): void {
      const { heap, scratch, groups, offset, count, morsel } = update;
      const { type, data, validity } = keys.flat();
      const eligible = commonValidity(update, keepsNulls ? gates : values, gates);
      const [rows, states] = [scratch.allocate(count * 4), scratch.allocate(count * 4)];
      const rule = physicalOf(type) | flags;
      const { challengePicks } = heap.kernels;
      const taken = challengePicks(groups, offset, rule, data, validity, eligible, count, morsel, rows, states);
      if (taken === 0) return;
      const winners = new Selection(rows, taken, scratch);
      if (physicalOf(type) === Physical.String) hold(update, states, KEY, keys, winners);
      hold(update, states, VALUE, values, winners);
    },
  };
}

function readPicks({ kernels, argument, states, stride, count, out }: Reading): undefined {
  kernels.copyFields(widthOf(argument), states + VALUE, stride, count, out, widthOf(argument));
}

/**
 * The first argument of the row whose last argument comes first. Rows whose second argument is NULL are left out.
 * `flags` turn the call's direction round.
 */
export function pickState(flags: number, keepsNulls: boolean): StateUse {
  return {
    accumulator: (_, { direction }) =>
      picking(
        flags ^ (direction?.descending ? PICK_DESCENDING : 0) ^ (direction?.nullsFirst ? PICK_NULLS_FIRST : 0),
        keepsNulls,
      ),
    read: readPicks,
  };
}

export const REVERSED: number = PICK_DESCENDING | PICK_NULLS_FIRST | PICK_LATEST;
