// The strings of all the rows are joined once, each with a separator after it. The result for a span is a part of that text.

import { copyBytes } from '../memory/bytes';
import { isValid, putBit } from '../vector/bitmap';
import { bytesOf, makeString, StringView, viewAt } from '../vector/string-view';
import { spanAt } from './frames';

/** What the rows before one have added to the text. */
@unmanaged
export class TextPrefix {
  bytes: u32;
  strings: u32;
}

function prefixAt(prefixes: usize, row: u32): TextPrefix {
  return changetype<TextPrefix>(prefixes + row * offsetof<TextPrefix>());
}

/** Appends the rows from `first` up to `end`. The prefix of `first` is there, and it writes those up to that of `end`. */
export function joinRows(
  views: usize,
  validity: usize,
  separator: StringView,
  first: u32,
  end: u32,
  prefixes: usize,
  text: usize,
): void {
  let bytes = prefixAt(prefixes, first).bytes;
  let strings = prefixAt(prefixes, first).strings;
  for (let row = first; row < end; row++) {
    if (isValid(validity, row)) {
      const view = viewAt(views, row);
      copyBytes(text + bytes, bytesOf(view), view.length);
      copyBytes(text + bytes + view.length, bytesOf(separator), separator.length);
      bytes += view.length + separator.length;
      strings++;
    }
    prefixAt(prefixes, row + 1).bytes = bytes;
    prefixAt(prefixes, row + 1).strings = strings;
  }
}

export function viewJoinedSpans(
  text: usize,
  prefixes: usize,
  separator: StringView,
  spans: usize,
  count: u32,
  out: usize,
  validity: usize,
): void {
  for (let index: u32 = 0; index < count; index++) {
    const start = prefixAt(prefixes, spanAt(spans, index).start);
    const end = prefixAt(prefixes, spanAt(spans, index).end);
    const hasStrings = end.strings > start.strings;
    putBit(validity, index, <u32>hasStrings);
    makeString(viewAt(out, index), text + start.bytes, hasStrings ? end.bytes - start.bytes - separator.length : 0);
  }
}
