import { compare128 } from '../scalar/int128';
import { ordinalOfDouble, Physical } from '../vector/physical';
import { compareStrings, StringView } from '../vector/string-view';

function wordAt(physical: Physical, value: usize): i64 {
  if (physical === Physical.I32) return load<i32>(value);
  if (physical === Physical.F64) return ordinalOfDouble(load<f64>(value));
  return physical === Physical.I64 ? load<i64>(value) : load<i64>(value, 8);
}

/** Negative, zero or positive, in SQL's order. */
export function compareAt(physical: Physical, left: usize, right: usize): i32 {
  if (physical === Physical.String) return compareStrings(changetype<StringView>(left), changetype<StringView>(right));
  if (physical === Physical.I128) return compare128(v128.load(left), v128.load(right));
  const leftWord = inline.always(wordAt(physical, left));
  const rightWord = inline.always(wordAt(physical, right));
  return <i32>(leftWord > rightWord) - <i32>(leftWord < rightWord);
}
