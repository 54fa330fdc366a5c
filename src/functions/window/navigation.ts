import type { Expr } from '../../expr/expr.js';
import { widthOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import { FlatVector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import type { Frames } from './frames.js';
import type { WindowCall } from './window-call.js';
import type { WindowFunction } from './window-function.js';
import { windowFunction } from './window-function.js';
import { type Batch, type Slice, sharedColumn, type WindowEvaluator } from './window-rows.js';

/** This many rows are indexed in well under a millisecond. */
export const ROWS_PER_STEP = 2 ** 16;

/** The pair `ranks` and `valueRows`, which the navigation kernels take. */
export type ValueIndex = readonly [Pointer, Pointer];

export function* indexValues({ rows: { rowCount }, heap, arena }: Batch, validity: Pointer): Steps<ValueIndex> {
  const index = [heap.allocate(arena, rowCount * 4 + 4), heap.allocate(arena, rowCount * 4)] as const;
  for (let first = 0; first < rowCount; first += ROWS_PER_STEP) {
    heap.kernels.indexValues(validity, first, Math.min(ROWS_PER_STEP, rowCount - first), ...index);
    yield;
  }
  return index;
}

/** Where the other row is: at a distance from the current one, or counted from one end of its frame. */
type Origin = 'before' | 'after' | 'frameStart' | 'frameEnd';

/** Takes a value from one other row. The call's arguments say how far that is, and what to give where there is none. */
function navigate(
  origin: Origin,
  { type, operand, args, ignoresNulls }: WindowCall,
  framesOf: (slice: Slice) => Frames,
): WindowEvaluator {
  let index: ValueIndex | undefined;
  return function* (slice) {
    const { batch, places, count, scratch } = slice;
    const { kernels } = scratch.heap;
    const values = sharedColumn(batch, operand as Expr);
    index ??= ignoresNulls && values.validity && !slice.findRows ? yield* indexValues(batch, values.validity) : [0, 0];
    const [{ data, validity }, defaults] = args.map(slice.evaluate);
    const found = scratch.allocate(count * 4);
    if (origin === 'before' || origin === 'after') {
      kernels.findShiftedRows(places, ...index, origin === 'before' ? -1 : 1, data, validity, count, found);
    } else {
      const { spans, pieceCount } = framesOf(slice);
      kernels.findNthRows(spans, pieceCount, ...index, origin === 'frameEnd', data, validity, count, found);
    }
    slice.findRows?.(found);
    const width = widthOf(type);
    const result = new FlatVector(type, scratch.allocate(count * width), scratch.allocateBitmap(count));
    const sources = [values.data, values.validity, defaults.data, defaults.validity] as const;
    kernels.takeFoundRows(width, ...sources, found, count, result.data, result.validity);
    return result;
  };
}

type Signatures = Pick<WindowFunction, 'overloads' | 'listed'>;

function navigation(origin: Origin, signatures: Signatures): Signatures & Pick<WindowFunction, 'start' | 'ownOrder'> {
  const ownOrder = origin === 'before' || origin === 'after' ? 'row' : 'frame';
  return { ...signatures, ownOrder, start: (call, framesOf) => navigate(origin, call, framesOf) };
}

const VALUE: Signatures = { overloads: [{ parameters: ['ANY'] }], listed: 'expr ANY' };
const NTH: Signatures = { overloads: [{ parameters: ['ANY', 'BIGINT'] }], listed: 'expr ANY, n BIGINT' };
const SHIFTS: Signatures = {
  overloads: [...VALUE.overloads, ...NTH.overloads, { parameters: ['ANY', 'BIGINT', 'ANY'] }],
  listed: 'col T, offset BIGINT, default ANY',
};

export const NAVIGATIONS: readonly WindowFunction[] = [
  windowFunction(
    'lag',
    doc(
      'The value a given number of rows earlier (1 by default), or else the third argument.',
      'lag(y, 1, 0) OVER (ORDER BY y)',
    ),
    navigation('before', SHIFTS),
  ),
  windowFunction('lead', doc('As `lag`, but later.', 'lead(y) OVER (ORDER BY y)'), navigation('after', SHIFTS)),
  windowFunction(
    'first_value first',
    doc('The value in the first row of the frame.', 'first_value(s) OVER (PARTITION BY x ORDER BY y)'),
    navigation('frameStart', VALUE),
  ),
  windowFunction(
    'last_value last',
    doc('The value in the last row of the frame.', 'last_value(s) OVER (ORDER BY x)'),
    navigation('frameEnd', VALUE),
  ),
  windowFunction(
    'nth_value',
    doc('The value in the nth row of the frame, from 1.', 'nth_value(s, 2) OVER (ORDER BY y)'),
    navigation('frameStart', NTH),
  ),
];
