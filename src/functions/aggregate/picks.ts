import {
  ExtremeStringLayout as Held,
  Physical,
  PICK_DESCENDING,
  PICK_LATEST,
  PICK_NULLS_FIRST,
  PickLayout,
  StateKind,
} from '../../bindings/generated.js';
import { physicalOf, widthOf } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { Selection } from '../../wasm/selection.js';
import type { Vector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import type { AggregateFunction, AggregateOverload, AggregateParameter, StateUse } from './aggregate-function.js';
import { aggregate } from './aggregate-function.js';
import { withCount } from './best.js';
import { ANY, SORT_KEY } from './parameters.js';
import type { Accumulator, Reading, Update } from './state.js';
import { commonValidity } from './state.js';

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
function pickState(flags: number, keepsNulls: boolean): StateUse {
  return {
    accumulator: (_, { direction }) =>
      picking(
        flags ^ (direction?.descending ? PICK_DESCENDING : 0) ^ (direction?.nullsFirst ? PICK_NULLS_FIRST : 0),
        keepsNulls,
      ),
    read: readPicks,
  };
}

const REVERSED: number = PICK_DESCENDING | PICK_NULLS_FIRST | PICK_LATEST;

function pick(parameters: AggregateParameter[], flags: number, keepsNulls: boolean): AggregateOverload[] {
  return [{ parameters, state: pickState(flags, keepsNulls), repeats: 'ignored', order: 'morsels', keepsNulls }];
}

export const PICKS: readonly AggregateFunction[] = [
  aggregate(
    'first arbitrary',
    doc('The value of the first row, even if it is NULL.', 'first(x ORDER BY y DESC)'),
    pick([ANY], 0, true),
  ),
  aggregate('last', doc('The value of the last row, even if it is NULL.', 'last(x)'), pick([ANY], REVERSED, true)),
  aggregate(
    'arg_min argmin min_by',
    doc(
      'The first argument, in the first row where the second is least. With a count, a list from that many rows.',
      'arg_min(s, y)',
    ),
    [...pick([ANY, SORT_KEY], 0, false), withCount([ANY, ANY], false)],
  ),
  aggregate(
    'arg_max argmax max_by',
    doc(
      'The first argument, in the first row where the second is greatest. With a count, a list from that many rows.',
      'arg_max(x, s)',
    ),
    [...pick([ANY, SORT_KEY], PICK_DESCENDING, false), withCount([ANY, ANY], true)],
  ),
  aggregate(
    'arg_min_null',
    doc('`arg_min`, but a NULL first argument counts.', 'arg_min_null(nullif(x, 1), y)'),
    pick([ANY, SORT_KEY], 0, true),
  ),
  aggregate(
    'arg_max_null',
    doc('`arg_max`, but a NULL first argument counts.', 'arg_max_null(nullif(x, 6), y)'),
    pick([ANY, SORT_KEY], PICK_DESCENDING, true),
  ),
  aggregate(
    'mode',
    doc('The most frequent value. Of several, the one that came first.', 'mode(s)'),
    [{ parameters: [ANY], state: pickState(PICK_DESCENDING, false), repeats: 'tallied', order: 'serial' }],
    { withinGroup: 'optional' },
  ),
];
