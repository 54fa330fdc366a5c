import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';
import type { ColumnCursor } from '../data-column.js';
import type { Levels } from './columns.js';

/** Some of a leaf's entries. A kind of level that can only be 0 has no address. */
export interface Entries {
  readonly count: number;
  readonly repetitions: Pointer;
  readonly definitions: Pointer;
  /** One for each entry, though it counts only where the definition level is the highest. */
  readonly values: Vector;
}

/** A place in a leaf, which is read by whole rows. */
export interface LeafCursor extends Omit<ColumnCursor, 'read'> {
  readEntries(rowCount: number, scratch: Scratch): Entries;
}

/** The values of a column or of a part of one, as the kernel `findValues` gives them. */
export interface FoundValues {
  readonly count: number;
  readonly starts: Pointer;
  readonly validity: Pointer;
  readonly offsets: Pointer;
}

export function findValues(
  { count, repetitions, definitions }: Entries,
  { depth, placed, defined }: Levels,
  scratch: Scratch,
): FoundValues {
  const { kernels } = scratch.heap;
  const [starts, offsets] = [scratch.allocate((count + 1) * 4), scratch.allocate((count + 1) * 4)];
  const validity = scratch.allocateBitmap(count);
  const levels = definitions || scratch.allocateZeroed(count * 4);
  const found = kernels.findValues(repetitions, levels, count, depth, placed, defined, starts, validity, offsets);
  return { count: found, starts, offsets, validity: kernels.countBits(validity, found) < found ? validity : 0 };
}
