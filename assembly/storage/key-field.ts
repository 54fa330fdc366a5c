import { KeyField } from '../key/packed';
import { OrdinalRange, widenRange } from '../vector/ordinal';
import { Segment } from './layout';

/** Widens the field of a packed key to all that the segment holds. */
export function coverSegment(field: KeyField, segment: Segment): void {
  widenRange(changetype<OrdinalRange>(field), segment.low, segment.high);
  if (segment.validity) field.hasNulls = true;
}
