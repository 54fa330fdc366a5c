// Checks UTF-8 a lane at a time, by Keiser and Lemire's method. Each fault shows in a pair of bytes, and has a bit. Three
// of the pair's four nibbles each look up the faults that they can be part of, and a fault is what all three agree on.

/** A first byte without a continuation, and a continuation after ASCII. */
const SHORT: u8 = 1;
const LONG: u8 = 2;
/** Forms that are longer than their code point needs. The last also serves for F5 to FF before 80 to 8F. */
const OVER2: u8 = 4;
const OVER3: u8 = 8;
const OVER4: u8 = 16;
const SURROGATE: u8 = 32;
const BEYOND: u8 = 64;
/** Two continuations, which is no fault in the third and fourth bytes of a character. */
const TWO: u8 = 128;
const ANY: u8 = SHORT | LONG | TWO;
const LARGE: u8 = ANY | BEYOND | OVER4;
const FOLLOWS: u8 = LONG | TWO | OVER2;

// biome-ignore format: a table
const BY_FIRST_HIGH: usize = memory.data<u8>([
  LONG, LONG, LONG, LONG, LONG, LONG, LONG, LONG,
  TWO, TWO, TWO, TWO, SHORT | OVER2, SHORT, SHORT | OVER3 | SURROGATE, SHORT | OVER4 | BEYOND,
], 16);
// biome-ignore format: a table
const BY_FIRST_LOW: usize = memory.data<u8>([
  ANY | OVER2 | OVER3 | OVER4, ANY | OVER2, ANY, ANY, ANY | BEYOND, LARGE, LARGE, LARGE,
  LARGE, LARGE, LARGE, LARGE, LARGE, LARGE | SURROGATE, LARGE, LARGE,
], 16);
// biome-ignore format: a table
const BY_SECOND_HIGH: usize = memory.data<u8>([
  SHORT, SHORT, SHORT, SHORT, SHORT, SHORT, SHORT, SHORT,
  FOLLOWS | OVER3 | OVER4, FOLLOWS | OVER3 | BEYOND, FOLLOWS | SURROGATE | BEYOND, FOLLOWS | SURROGATE | BEYOND,
  SHORT, SHORT, SHORT, SHORT,
], 16);
/** V8 builds a constant lane anew for each use, and keeps one that was loaded. */
const SPLATS: usize = memory.data<u8>([0x0f, 0xe0 - TWO, 0xf0 - TWO, TWO]);
/** Sixteen bytes of ones and then of zeros, from which a load takes a mask of any length. */
const MASKS: usize = memory.data<i64>([-1, -1, 0, 0], 16);

/** Looks at 64 bytes. */
function areAscii(bytes: usize): bool {
  const low = v128.or(v128.load(bytes), v128.load(bytes, 16));
  return !i8x16.bitmask(v128.or(low, v128.or(v128.load(bytes, 32), v128.load(bytes, 48))));
}

/** Beyond ASCII this is far quicker than `validUtf8Length`, but it does not tell where a fault is. */
export function isUtf8(start: usize, length: u32): bool {
  const nibble = v128.load8_splat(SPLATS);
  const belowThree = v128.load8_splat(SPLATS, 1);
  const belowFour = v128.load8_splat(SPLATS, 2);
  const two = v128.load8_splat(SPLATS, 3);
  let before = i8x16.splat(0);
  let faults = before;
  // At least one zero follows the text, and shows a character that is cut off.
  for (let offset: u32 = 0; offset <= length; offset += 16) {
    if (length - offset >= 128 && !i8x16.bitmask(before))
      while (length - offset >= 64 && inline.always(areAscii(start + offset))) offset += 64;
    const bytes = v128.and(v128.load(start + offset), v128.load(MASKS + 16 - min<u32>(length - offset, 16)));
    const back1 = i8x16.shuffle(before, bytes, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
    const back2 = i8x16.shuffle(before, bytes, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29);
    const back3 = i8x16.shuffle(before, bytes, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28);
    const firstHigh = i8x16.swizzle(v128.load(BY_FIRST_HIGH), v128.and(i16x8.shr_u(back1, 4), nibble));
    const firstLow = i8x16.swizzle(v128.load(BY_FIRST_LOW), v128.and(back1, nibble));
    const secondHigh = i8x16.swizzle(v128.load(BY_SECOND_HIGH), v128.and(i16x8.shr_u(bytes, 4), nibble));
    const isThirdOrFourth = v128.or(i8x16.sub_sat_u(back2, belowThree), i8x16.sub_sat_u(back3, belowFour));
    const ofPairs = v128.and(v128.and(firstHigh, firstLow), secondHigh);
    faults = v128.or(faults, v128.xor(ofPairs, v128.and(isThirdOrFourth, two)));
    before = bytes;
  }
  return !v128.any_true(faults);
}
