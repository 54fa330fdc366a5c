// The SQL function `hash`. People keep its values and sample by them, so it must not change, as the hash of joins may.

import { isValid } from '../vector/bitmap';
import { Physical } from '../vector/physical';
import { bytesOf, viewAt } from '../vector/string-view';

const MULTIPLIER: u64 = 0xd6e8feb86659fd93;
const NULL_HASH: u64 = 0xbf58476d1ce4e5b9;

function stir(word: u64): u64 {
  return (word ^ (word >> 32)) * MULTIPLIER;
}

function avalanche(word: u64): u64 {
  const stirred = stir(stir(word));
  return stirred ^ (stirred >> 32);
}

function absorbBytes(bytes: usize, length: u32): u64 {
  let state = <u64>0xe17a1465 ^ (<u64>length * 0xc6a4a7935bd1e995);
  for (let offset: u32 = 0; offset < length; offset += 8) {
    const inside = u64.MAX_VALUE >> (64 - (min(length - offset, 8) << 3));
    state = (state ^ (load<u64>(bytes + offset) & inside)) * MULTIPLIER;
  }
  return state;
}

/** Mixes a column into the UBIGINTs in `out`, which start as zeros. With `isSingle`, values of 8 bytes count as those of 4. */
export function addToSqlHashes(
  physical: Physical,
  isSingle: bool,
  values: usize,
  validity: usize,
  count: u32,
  out: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    let low: u64 = 0;
    let high: u64 = 0;
    if (physical === Physical.I32) low = load<u32>(values + (row << 2));
    else if (physical === Physical.I64)
      low = isSingle ? load<u32>(values + (row << 3)) : load<u64>(values + (row << 3));
    else if (physical === Physical.F64) {
      const value = load<f64>(values + (row << 3));
      const plain = isNaN(value) ? NaN : value === 0 ? 0 : value;
      low = isSingle ? reinterpret<u32>(<f32>plain) : reinterpret<u64>(plain);
    } else if (physical === Physical.String)
      low = absorbBytes(bytesOf(viewAt(values, row)), viewAt(values, row).length);
    else {
      if (physical === Physical.I128) low = load<u64>(values + (row << 4));
      high = avalanche(load<u64>(values + (row << 4), 8));
    }
    const hash = isValid(validity, row) ? inline.always(avalanche(low)) ^ high : NULL_HASH;
    store<u64>(out + (row << 4), stir(load<u64>(out + (row << 4))) ^ hash);
  }
}

/** Works as `addToSqlHashes` does, for lists whose elements have `hashes`. An empty one that comes first counts as NULL. */
export function addListsToSqlHashes(offsets: usize, hashes: usize, isFirst: bool, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const first = load<u32>(offsets + (row << 2));
    const end = load<u32>(offsets + (row << 2), 4);
    let hash = isFirst && first === end ? NULL_HASH : load<u64>(out + (row << 4));
    for (let element = first; element < end; element++) hash = stir(hash) ^ load<u64>(hashes + (element << 4));
    store<u64>(out + (row << 4), hash);
  }
}
