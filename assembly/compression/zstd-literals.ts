import { MAX_HUFFMAN_BITS } from './zstd-format';
import { bitsOfStream, windowOf } from './zstd-tables';

/** This many Huffman codes of the greatest length fit one window of bits. */
const CODES_PER_WINDOW: u32 = 5;

/** Writes the symbol at the top of the window, and gives the rest of that. A shift ignores the entry's upper byte. */
function takeSymbol(table: usize, window: u64, out: usize): u64 {
  const entry = <u32>load<u16>(table + ((<u32>(window >> (64 - MAX_HUFFMAN_BITS))) << 1));
  store<u8>(out, entry >> 8);
  return window << entry;
}

/** Gives the bits that are left. A bit that is set below the codes moves up with them, and tells how many they took. */
function takeWindow(table: usize, stream: usize, left: i32, out: usize): i32 {
  let window = inline.always(windowOf(stream, left)) | 1;
  window = inline.always(takeSymbol(table, window, out));
  window = inline.always(takeSymbol(table, window, out + 1));
  window = inline.always(takeSymbol(table, window, out + 2));
  window = inline.always(takeSymbol(table, window, out + 3));
  return left - <i32>ctz(inline.always(takeSymbol(table, window, out + 4)));
}

/** Whether the stream ends just with the last symbol. */
function finishStream(table: usize, stream: usize, left: i32, out: usize, end: usize): bool {
  for (; left >= 0 && out < end; out++) left -= <i32>ctz(takeSymbol(table, windowOf(stream, left) | 1, out));
  return left === 0;
}

export function readOneStream(table: usize, start: usize, length: u32, count: u32, out: usize): bool {
  return finishStream(table, start, bitsOfStream(start, length), out, out + count);
}

/** Each stream has a quarter of the symbols. They are read side by side, since a code's start waits for the one before. */
export function readFourStreams(table: usize, start: usize, length: u32, count: u32, out: usize): bool {
  const quarter = (count + 3) >> 2;
  const first = start + 6;
  const second = first + load<u16>(start);
  const third = second + load<u16>(start, 2);
  const fourth = third + load<u16>(start, 4);
  if (fourth - start > length || quarter * 3 > count) return false;
  let left1 = bitsOfStream(first, second - first);
  let left2 = bitsOfStream(second, third - second);
  let left3 = bitsOfStream(third, fourth - third);
  let left4 = bitsOfStream(fourth, start + length - fourth);
  let at = out;
  const end = out + count - 3 * quarter;
  for (; at + CODES_PER_WINDOW <= end && (left1 | left2 | left3 | left4) >= 0; at += CODES_PER_WINDOW) {
    left1 = inline.always(takeWindow(table, first, left1, at));
    left2 = inline.always(takeWindow(table, second, left2, at + quarter));
    left3 = inline.always(takeWindow(table, third, left3, at + 2 * quarter));
    left4 = inline.always(takeWindow(table, fourth, left4, at + 3 * quarter));
  }
  return (
    finishStream(table, first, left1, at, out + quarter) &&
    finishStream(table, second, left2, at + quarter, out + 2 * quarter) &&
    finishStream(table, third, left3, at + 2 * quarter, out + 3 * quarter) &&
    finishStream(table, fourth, left4, at + 3 * quarter, out + count)
  );
}
