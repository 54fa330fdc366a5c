import { FirstValueLayout, StateKind } from '../../bindings/generated.js';
import type { SqlType } from '../../types/sql-type.js';
import { widthOf } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { Selection } from '../../wasm/selection.js';
import type { Vector } from '../../wasm/vector.js';
import { withOwnBytes } from '../../wasm/vector-operations.js';
import { doc } from '../entry.js';
import type { AggregateFunction } from './aggregate-function.js';
import { aggregate, repeating } from './aggregate-function.js';
import { ANY } from './parameters.js';
import type { Accumulator, Reading, Update } from './state.js';

/** Reads only the rows that it keeps. `validity` may be 0 at a guess: it returns whether it then met a NULL. */
function keepFirst(
  { heap, scratch, owner, groups, offset, count, morsel }: Update,
  values: Vector,
  validity: Pointer,
): boolean {
  const rows = scratch.allocate(count * 4);
  const states = scratch.allocate(count * 4);
  const claimed = heap.kernels.claimFirstValues(groups, offset, validity, count, morsel, rows, states);
  if (claimed === 0) return false;
  const picked = values.select(new Selection(rows, claimed, scratch)).flat();
  const firsts = withOwnBytes(picked, claimed, (bytes) => heap.allocate(owner, bytes), scratch);
  return Boolean(heap.kernels.keepFirstValues(widthOf(values.type), firsts.data, firsts.validity, claimed, states));
}

function addFirstValues(update: Update, values: Vector): void {
  if (keepFirst(update, values, 0)) keepFirst(update, values, values.flat().validity);
}

const FIRST: Accumulator = {
  kind: StateKind.First,
  bytes: FirstValueLayout.byteLength + 8,
  countOffset: 0,
  update: addFirstValues,
};
const WIDE_FIRST: Accumulator = { ...FIRST, kind: StateKind.WideFirst, bytes: FIRST.bytes + 8 };

function firstValueOf(type: SqlType): Accumulator {
  return widthOf(type) === 16 ? WIDE_FIRST : FIRST;
}

function readFirstValues({ kernels, argument, states, stride, count, out }: Reading): undefined {
  const width = widthOf(argument);
  kernels.copyFields(width, states + FirstValueLayout.byteLength, stride, count, out, width);
}

export const ANY_VALUE: readonly AggregateFunction[] = [
  aggregate(
    'any_value',
    doc('The first value that is not NULL.', 'any_value(s)'),
    [
      {
        parameters: [ANY],
        state: { accumulator: firstValueOf, read: readFirstValues },
        repeats: 'ignored',
        order: 'morsels',
      },
    ],
    repeating('any_value'),
  ),
];
