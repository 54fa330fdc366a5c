import { WideKey } from '../key/rowkey';
import { copyBytes } from '../memory/bytes';
import { bytesOf, makeString, viewAt } from '../vector/string-view';
import { offsetAt } from './lists';

/** Makes one string of the wide keys of each list's elements or, without offsets, of each key. */
export function joinWideKeys(keys: usize, offsets: usize, count: u32, bytes: usize, out: usize): void {
  let next = bytes;
  for (let row: u32 = 0; row < count; row++) {
    const start = next;
    const end = offsets ? offsetAt(offsets, row + 1) : row + 1;
    for (let at = offsets ? offsetAt(offsets, row) : row; at < end; at++) {
      const key = changetype<WideKey>(keys + (at << 4));
      copyBytes(next, key.bytes, key.length);
      next += key.length;
    }
    makeString(viewAt(out, row), start, <u32>(next - start));
  }
}

/** Takes what follows the wide key of one string, which ends at its only 0. */
export function dropWideKeys(views: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    let at = bytesOf(viewAt(views, row));
    const end = at + viewAt(views, row).length;
    for (let byte: u8 = 1; byte && at < end; at++) byte = load<u8>(at);
    makeString(viewAt(out, row), at, <u32>(end - at));
  }
}
