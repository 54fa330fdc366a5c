import { isValid } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';
import { xxhash64 } from './xxhash64';

/** 64 bits for each string, which can stand for it where a rare collision does no harm. */
export function fingerprintStrings(views: usize, validity: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const view = viewAt(views, row);
    store<u64>(out + (row << 3), isValid(validity, row) ? xxhash64(bytesOf(view), view.length, 0, 0) : 0);
  }
}
