import { bytesOf, makeString, viewAt } from '../vector/string-view';
import { characterBytes, codePointAt, utf8Of } from './code-points';
import { insideMask } from './strings';

/** A table of cases is a list of addresses. Each is 0, or that of a page with what this many code points become. */
export const CASE_PAGE_CODES: u32 = 256;
/** No character from here on has a case. */
export const CASED_END: u32 = 0x20000;

/**
 * Changes the case of the 26 letters from `firstLetter` on, and that of other characters by the table, which may be 0.
 * `bytes` has room for half as much again as the strings, and 16 bytes more. It returns -1, or else the number of a
 * page that it lacks.
 */
export function changeCase(firstLetter: u32, table: usize, views: usize, count: u32, bytes: usize, out: usize): i32 {
  let next = bytes;
  for (let row: u32 = 0; row < count; row++) {
    const start = next;
    let at = bytesOf(viewAt(views, row));
    const end = at + viewAt(views, row).length;
    while (at < end) {
      const lanes = v128.load(at);
      const letters = i8x16.lt_u(i8x16.sub(lanes, i8x16.splat(<i8>firstLetter)), i8x16.splat(26));
      v128.store(next, v128.xor(lanes, v128.and(letters, i8x16.splat(0x20))));
      const wide = i8x16.bitmask(lanes) & insideMask(end - at);
      const asciiBytes = wide ? <u32>ctz(wide) : min<u32>(end - at, 16);
      at += asciiBytes;
      next += asciiBytes;
      while (wide && at < end && load<i8>(at) < 0) {
        let code = <u32>inline.always(codePointAt(at));
        at += characterBytes(at);
        if (code < CASED_END) {
          const page = table ? load<usize>(table + ((code / CASE_PAGE_CODES) << 2)) : 0;
          if (!page) return code / CASE_PAGE_CODES;
          code = load<u32>(page + ((code % CASE_PAGE_CODES) << 2));
        }
        store<u32>(next, inline.always(utf8Of(code)));
        next += characterBytes(next);
      }
    }
    makeString(viewAt(out, row), start, next - start);
  }
  return -1;
}
