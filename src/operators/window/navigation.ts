import type { Expr } from '../../expr/expr.js';
import type { Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import { widthOf } from '../../wasm/physical.js';
import { FlatVector } from '../../wasm/vector.js';
import type { Frames } from './frames.js';
import type { WindowCall } from './window-call.js';
import { type Batch, type Slice, sharedColumn, type WindowFunction } from './window-rows.js';

/** This many rows are indexed in well under a millisecond. */
const ROWS_PER_STEP = 2 ** 16;

/** As the kernels take them: `ranks` and `valueRows`. */
type ValueIndex = readonly [Pointer, Pointer];

function* indexValues({ rows: { rowCount }, heap, arena }: Batch, validity: Pointer): Steps<ValueIndex> {
  const index = [heap.allocate(arena, rowCount * 4 + 4), heap.allocate(arena, rowCount * 4)] as const;
  for (let first = 0; first < rowCount; first += ROWS_PER_STEP) {
    heap.kernels.indexValues(validity, first, Math.min(ROWS_PER_STEP, rowCount - first), ...index);
    yield;
  }
  return index;
}

/** The functions that take a value from one other row. Their arguments say how far it is, and what to give for none. */
export function navigation(
  { name, type, operand, args, ignoresNulls }: WindowCall,
  framesOf: (slice: Slice) => Frames,
): WindowFunction {
  let index: ValueIndex | undefined;
  return function* (slice) {
    const { batch, places, count, scratch } = slice;
    const { kernels } = scratch.heap;
    const values = sharedColumn(batch, operand as Expr);
    index ??= ignoresNulls && values.validity ? yield* indexValues(batch, values.validity) : [0, 0];
    const [{ data, validity }, defaults] = args.map(slice.evaluate);
    const found = scratch.allocate(count * 4);
    if (name === 'lag' || name === 'lead') {
      kernels.findShiftedRows(places, ...index, name === 'lag' ? -1 : 1, data, validity, count, found);
    } else {
      const { spans, pieceCount } = framesOf(slice);
      kernels.findNthRows(spans, pieceCount, ...index, name === 'last_value', data, validity, count, found);
    }
    const width = widthOf(type);
    const result = new FlatVector(type, scratch.allocate(count * width), scratch.allocateBitmap(count));
    const sources = [values.data, values.validity, defaults.data, defaults.validity] as const;
    kernels.takeFoundRows(width, ...sources, found, count, result.data, result.validity);
    return result;
  };
}
