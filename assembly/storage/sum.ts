import { addHalves, addNarrow, ExactSum, laneSum } from '../aggregate/sum';
import { Segment } from './layout';

/** Adds neighbouring rows of a segment of offsets without NULLs, as they are stored. */
export function sumStored(sum: ExactSum, segment: Segment, first: u32, count: u32): void {
  const width = segment.width;
  const positions = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  let wrappedLanes = i64x2.splat(0);
  let highLanes = i64x2.splat(0);
  for (let address = segment.data + first * width, end = address + count * width; address < end; address += 16) {
    let lanes = v128.load(address);
    if (end - address < 16) lanes = v128.and(lanes, i8x16.lt_s(positions, i8x16.splat(<i8>(end - address))));
    if (width === 1) lanes = i16x8.extadd_pairwise_i8x16_u(lanes);
    if (width <= 2) lanes = i32x4.extadd_pairwise_i16x8_u(lanes);
    wrappedLanes = i64x2.add(wrappedLanes, lanes);
    highLanes = i64x2.add(highLanes, i64x2.shr_u(lanes, 32));
  }
  const highHalves = laneSum(highLanes);
  const lowHalves = laneSum(wrappedLanes) - (highHalves << 32);
  // Below 8 bytes, the two halves of a lane are different rows.
  if (width === 8) addHalves(sum, lowHalves, highHalves);
  else addNarrow(sum, lowHalves + highHalves);
  addHalves(sum, <i64>(<u32>segment.low) * count, (segment.low >> 32) * count);
}
