// The kernels of this folder pass on *values*: views of JSON values with no space around them, which point into their
// documents. An empty view stands for none, so they need no validity.

import { trimSpaces } from '../text/characters';
import { isValid } from '../vector/bitmap';
import { bytesOf, makeString, StringView, viewAt } from '../vector/string-view';
import { OPEN_ARRAY, OPEN_OBJECT, skipWhiteSpace } from './characters';
import { countElements, nextItem, scanContainer, skipValue } from './skip';

/** An index that no array has. */
export const NO_INDEX: u32 = 0x7fffffff;

/** A step of a JSON pointer has both a key and an index. A path without steps is null. */
@unmanaged
export class PathStep {
  key: StringView | null;
  /** An array index counts from 0 at the start, or from -1 at the end. */
  index: i32;
  next: PathStep | null;
}

function findElement(array: usize, end: usize, index: i32): usize {
  if (index < 0) index += countElements(array, end);
  if (<u32>index >= NO_INDEX) return 0;
  let at = nextItem(array + 1, end);
  for (; at && index > 0; index--) at = nextItem(skipValue(at, end), end);
  return at;
}

/** Where the value at the end of the path starts, or 0. Of two equal keys the first counts. */
export function locate(path: PathStep | null, start: usize, end: usize): usize {
  let at = skipWhiteSpace(start, end);
  while (path && at && at < end) {
    const step = changetype<PathStep>(path);
    path = step.next;
    const first = <u32>load<u8>(at);
    if (first === OPEN_OBJECT && step.key) at = scanContainer(at, end, step.key);
    else at = first === OPEN_ARRAY ? findElement(at, end, step.index) : 0;
  }
  return at < end ? at : 0;
}

/** Writes a value for each document. `paths` has the first step for each row, or is 0 for the whole documents. */
export function followPaths(documents: usize, validity: usize, paths: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const document = viewAt(documents, row);
    const start = inline.always(bytesOf(document));
    const end = start + document.length;
    const path = paths ? load<PathStep | null>(paths + (row << 2)) : null;
    const at = isValid(validity, row) ? locate(path, start, end) : 0;
    const after = !at ? 0 : path ? skipValue(at, end) : trimSpaces(at, end);
    inline.always(makeString(viewAt(out, row), at ? at : start, after - at));
  }
}
