import { widthOf } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { DictionaryVector, FlatVector, type Vector } from '../../wasm/vector.js';
import { withOwnBytes } from '../../wasm/vector-operations.js';
import type { Levels } from './columns.js';
import type { Reading } from './reading.js';

/** Some of a leaf's entries. A kind of level that can only be 0 has no address. */
export interface Entries {
  readonly count: number;
  readonly repetitions: Pointer;
  readonly definitions: Pointer;
  /** Whether every definition level is the highest. */
  readonly isFull: boolean;
  /** There is a value for each entry, though it counts only where the definition level is the highest. */
  readonly values: Vector;
}

/** A place in a leaf, which is read by whole rows. */
export interface LeafCursor {
  /** No row may come before one that was read earlier. The entries last until the next read. */
  read(first: number, count: number, scratch: Scratch): Reading<Entries>;
}

/** The same entries, with values that outlive their page. A dictionary does that anyway. */
export function withOwnValues(entries: Entries, scratch: Scratch): Entries {
  const { values, count } = entries;
  if (!(values instanceof FlatVector)) return entries;
  return { ...entries, values: withOwnBytes(values, count, (bytes) => scratch.allocate(bytes), scratch) };
}

/** The pieces are of one column chunk. */
export function joinEntries(pieces: readonly Entries[], scratch: Scratch): Entries {
  if (pieces.length === 1) return pieces[0];
  const { heap } = scratch;
  const count = pieces.reduce((sum, piece) => sum + piece.count, 0);
  function join(width: number, addressOf: (piece: Entries) => Pointer): Pointer {
    if (!addressOf(pieces[0])) return 0;
    const start = scratch.allocate(count * width);
    pieces.reduce((next, piece) => {
      heap.copy(next, addressOf(piece), piece.count * width);
      return next + piece.count * width;
    }, start);
    return start;
  }
  const levels = {
    repetitions: join(4, (piece) => piece.repetitions),
    definitions: join(4, (piece) => piece.definitions),
    isFull: pieces.every(({ isFull }) => isFull),
  };
  const { values: last } = pieces[pieces.length - 1];
  if (last instanceof DictionaryVector && pieces.every(({ values }) => values instanceof DictionaryVector)) {
    // The last has the entry for NULL if any has.
    const codes = join(4, ({ values }) => (values as DictionaryVector).codes);
    return {
      count,
      ...levels,
      values: new DictionaryVector(last.entries, codes, count, scratch, last.stableEntryCount),
    };
  }
  const validity = pieces.some(({ values }) => values.flat().validity) ? scratch.allocateBitmap(count) : 0;
  pieces.reduce((row, piece) => {
    if (validity) heap.kernels.copyBits(piece.values.flat().validity, 0, piece.count, validity, row);
    return row + piece.count;
  }, 0);
  const data = join(widthOf(last.type), ({ values }) => values.flat().data);
  return { count, ...levels, values: new FlatVector(last.type, data, validity) };
}

/** The values of a column or of a part of one, as the kernel `findValues` gives them. */
export interface FoundValues {
  readonly count: number;
  readonly starts: Pointer;
  readonly validity: Pointer;
  readonly offsets: Pointer;
}

export function findValues(
  { count, repetitions, definitions }: Pick<Entries, 'count' | 'repetitions' | 'definitions'>,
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
