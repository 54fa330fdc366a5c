import { CARRIAGE_RETURN, LINE_FEED } from './characters';

/** How far past `end` a search may look. */
export const SEARCH_BYTES: u32 = 64;

/** A tokenizer's place in the part of a file that is in memory. */
@unmanaged
export class TextCursor {
  /** The start of the next record, and the physical line there. */
  at: usize;
  line: u32;
  end: usize;
  /** This is 1 if the file ends at `end`. */
  isLast: u32;
  /** Text with escapes is rewritten this far above itself, so that its record can be split again. */
  mirrorOffset: u32;
  /** Where the tokenizer gave up, and the line there. */
  stopAt: usize;
  stopLine: u32;
}

// biome-ignore lint/complexity/noStaticOnlyClass: only a method can be marked for inlining
export class Search {
  /** A bit for each of 16 bytes that is one of the two wanted, a line feed or a carriage return. */
  @inline
  static stops(at: usize, wanted: v128, alsoWanted: v128): u32 {
    const bytes = v128.load(at);
    const newlines = v128.or(
      i8x16.eq(bytes, i8x16.splat(<i8>LINE_FEED)),
      i8x16.eq(bytes, i8x16.splat(<i8>CARRIAGE_RETURN)),
    );
    return i8x16.bitmask(v128.or(newlines, v128.or(i8x16.eq(bytes, wanted), i8x16.eq(bytes, alsoWanted))));
  }

  /** The same for 64 bytes. The end counts as a stop. */
  @inline
  static manyStops(at: usize, end: usize, wanted: v128): u64 {
    const low = Search.stops(at, wanted, wanted) | (Search.stops(at + 16, wanted, wanted) << 16);
    const high = Search.stops(at + 32, wanted, wanted) | (Search.stops(at + 48, wanted, wanted) << 16);
    return <u64>low | ((<u64>high) << 32) | (end - at < 64 ? (<u64>1) << (end - at) : 0);
  }

  /** The first stop, or `end`. */
  @inline
  static stopOrNewline(at: usize, end: usize, wanted: v128, alsoWanted: v128): usize {
    for (; at < end; at += 16) {
      const found = Search.stops(at, wanted, alsoWanted);
      if (found) return min(at + ctz(found), end);
    }
    return end;
  }
}
