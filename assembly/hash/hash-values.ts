import { getBit } from '../vector/bitmap';
import { ordinalOfDouble, Physical } from '../vector/physical';
import { INLINE_STRING_BYTES, StringView } from '../vector/string-view';

/** 2^64 divided by the golden ratio. */
const MULTIPLIER: u64 = 0x9e3779b97f4a7c15;
/** Stands in for a NULL. Any word that is rare in data would do. */
const NULL_WORD: u64 = 0x5be1c3a7d94f2861;

function absorb(state: u64, word: u64): u64 {
  const product = (state ^ word) * MULTIPLIER;
  return product ^ (product >> 32);
}

function absorbLongString(seed: u64, view: StringView): u64 {
  const lastWord = view.pointer + view.length - 8;
  let state = absorb(seed, view.length);
  for (let word = view.pointer; word < lastWord; word += 8) state = absorb(state, load<u64>(word));
  return absorb(state, load<u64>(lastWord));
}

function absorbValue<T>(state: u64, values: usize, row: u32, lowMask: u64): u64 {
  if (isFloat<T>()) return absorb(state, ordinalOfDouble(load<f64>(values + (row << 3))));
  if (isInteger<T>()) return absorb(state, <u64>load<T>(values + row * sizeof<T>()));
  const value = values + (row << 4);
  if (isReference<T>() && changetype<StringView>(value).length > INLINE_STRING_BYTES) {
    return inline.always(absorbLongString(state, changetype<StringView>(value)));
  }
  return absorb(absorb(state, load<u64>(value) & lowMask), load<u64>(value, 8));
}

/** `lowMask` has the bits that count in the low word of a 16-byte value. */
function hashAll<T>(
  values: usize,
  validity: usize,
  count: u32,
  seeds: usize,
  out: usize,
  lowMask: u64 = u64.MAX_VALUE,
): void {
  if (!isReference<T>() && !(seeds | validity)) {
    // One column of numbers without NULLs is the usual key, and its loop has no branch.
    for (let row: u32 = 0; row < count; row++)
      store<u32>(out + (row << 2), <u32>((inline.always(absorbValue<T>(0, values, row, lowMask)) * MULTIPLIER) >> 32));
    return;
  }
  for (let row: u32 = 0; row < count; row++) {
    const seed = seeds ? <u64>load<u32>(seeds + (row << 2)) * MULTIPLIER : 0;
    let state = inline.always(absorbValue<T>(seed, values, row, lowMask));
    // A mask chooses between the two, since NULLs may come at random.
    if (validity) state ^= (state ^ absorb(seed, NULL_WORD)) & (<u64>getBit(validity, row) - 1);
    store<u32>(out + (row << 2), <u32>((state * MULTIPLIER) >> 32));
  }
}

/**
 * A 32-bit hash for each row. Values that are not distinct in SQL get the same one.
 * It chooses a row's tablet, which a database's file keeps, so changing it would change the file's format.
 * `seeds` holds the hashes of the key's earlier columns and may be `out`. It is 0 for the first column.
 */
export function hashValues(
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  seeds: usize,
  out: usize,
): void {
  if (physical === Physical.I32) hashAll<u32>(values, validity, count, seeds, out);
  else if (physical === Physical.I64) hashAll<u64>(values, validity, count, seeds, out);
  else if (physical === Physical.F64) hashAll<f64>(values, validity, count, seeds, out);
  else if (physical === Physical.I128) hashAll<v128>(values, validity, count, seeds, out);
  else if (physical === Physical.Interval) hashAll<v128>(values, validity, count, seeds, out, 0);
  else hashAll<StringView>(values, validity, count, seeds, out);
}
