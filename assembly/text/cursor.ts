import { CARRIAGE_RETURN, LINE_FEED } from './characters';

/** A tokenizer's place in the part of a file that is in memory. */
@unmanaged
export class TextCursor {
  /** The start of the next record, and the physical line there. */
  at: usize;
  line: u32;
  end: usize;
  /** The file ends at `end`. */
  isLast: u32;
  /** Text with escapes is rewritten this far above itself, so that its record can be split again. */
  mirrorOffset: u32;
  /** Where the tokenizer gave up, and the line there. */
  stopAt: usize;
  stopLine: u32;
}

// biome-ignore lint/complexity/noStaticOnlyClass: only a method can be marked for inlining
export class Search {
  /** The first of the two wanted bytes, line feed and carriage return, or `end`. */
  @inline
  static stopOrNewline(at: usize, end: usize, wanted: v128, alsoWanted: v128): usize {
    for (; at < end; at += 16) {
      const bytes = v128.load(at);
      const newlines = v128.or(
        i8x16.eq(bytes, i8x16.splat(<i8>LINE_FEED)),
        i8x16.eq(bytes, i8x16.splat(<i8>CARRIAGE_RETURN)),
      );
      const found = i8x16.bitmask(v128.or(newlines, v128.or(i8x16.eq(bytes, wanted), i8x16.eq(bytes, alsoWanted))));
      if (found) return min(at + ctz(found), end);
    }
    return end;
  }
}
