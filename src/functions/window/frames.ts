import { RowPlaceLayout as Place, RowSpanLayout } from '../../bindings/generated.js';
import type { Frame, FrameBound } from '../../sql/frame.js';
import { MorselError } from '../../types/errors.js';
import { physicalOf } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { FrameOffset } from './window-call.js';
import { type Slice, sharedColumn } from './window-rows.js';

/** A frame is up to three `RowSpan`s. The first of every row's come first, then the second, and then the third. */
export interface Frames {
  readonly spans: Pointer;
  readonly pieceCount: number;
}

export const MAX_FRAME_PIECES = 3;

const DIRECTIONS = { preceding: -1, current: 0, following: 1 } as const;

/** The parts of a partition that each `EXCLUDE` leaves, between fields of the row's place. */
const PIECES: Record<NonNullable<Frame['exclude']> | 'NO OTHERS', readonly (readonly [number, number])[]> = {
  'NO OTHERS': [[Place.partitionStart, Place.partitionEnd]],
  'CURRENT ROW': [
    [Place.partitionStart, Place.row],
    [Place.nextRow, Place.partitionEnd],
  ],
  GROUP: [
    [Place.partitionStart, Place.peersStart],
    [Place.peersEnd, Place.partitionEnd],
  ],
  TIES: [
    [Place.partitionStart, Place.peersStart],
    [Place.row, Place.nextRow],
    [Place.peersEnd, Place.partitionEnd],
  ],
};

/** Returns whether every offset was fit for use. */
function findBounds(
  { batch, places, count, scratch, evaluate }: Slice,
  unit: Frame['unit'],
  { side, offset }: FrameBound<FrameOffset>,
  isEnd: boolean,
  descending: boolean,
  spans: Pointer,
): number {
  const { kernels } = scratch.heap;
  const direction = DIRECTIONS[side];
  const { data, validity } = offset ? evaluate(offset.value) : { data: 0, validity: 0 };
  if (!offset?.key) {
    const peers = unit === 'ROWS' ? 0 : batch.peers;
    return kernels.countToBounds(places, peers, direction, isEnd, data, validity, count, spans);
  }
  const key = sharedColumn(batch, offset.key);
  const keys = [physicalOf(key.type), key.data, key.validity, descending ? -1 : 1] as const;
  return kernels.searchForBounds(places, ...keys, direction, isEnd, data, validity, count, spans);
}

/** `descending` is the direction of the window's first sort key. */
export function findFrames(
  slice: Slice,
  { unit, start, end, exclude }: Frame<FrameOffset>,
  descending: boolean,
): Frames {
  const { places, count, scratch } = slice;
  const bytes = count * RowSpanLayout.byteLength;
  const whole = scratch.allocate(bytes);
  if (![start, end].every((bound, index) => findBounds(slice, unit, bound, index > 0, descending, whole)))
    throw new MorselError('CONVERSION', `The offset of a ${unit} frame cannot be negative or NULL`);
  const pieces = PIECES[exclude ?? 'NO OTHERS'];
  const spans = scratch.allocate(bytes * pieces.length);
  pieces.forEach(([low, high], piece) => {
    scratch.heap.kernels.clipFrames(whole, places, low, high, count, spans + piece * bytes);
  });
  return { spans, pieceCount: pieces.length };
}
