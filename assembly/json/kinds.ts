import { digitAt, MINUS } from '../text/characters';
import { putBit } from '../vector/bitmap';
import { bytesOf, compareBytes, StringView, viewAt } from '../vector/string-view';
import { OPEN_ARRAY, OPEN_OBJECT, QUOTE } from './characters';
import { countElements } from './skip';

export enum JsonKind {
  None,
  Null,
  Boolean,
  /** An integer without a sign that 64 bits hold. */
  Unsigned,
  Negative,
  /** An integer that is too large for the kinds above. */
  Wide,
  Real,
  String,
  Array,
  Object,
}

/** The digits of 2 ** 64 - 1, and of -(2 ** 63). Each has this many bytes. */
const BOUND_BYTES: u32 = 20;
const GREATEST = memory.data<u32>([0x34343831, 0x34343736, 0x37333730, 0x35353930, 0x35313631]);
const LEAST = memory.data<u32>([0x3232392d, 0x32373333, 0x38363330, 0x37373435, 0x38303835]);

/** The kind of a JSON value that is neither a string nor a container. */
function kindOfWord(start: usize, end: usize): JsonKind {
  const first = <u32>load<u8>(start);
  if (first === 0x74 || first === 0x66) return JsonKind.Boolean;
  if (load<u16>(start) === 0x756e) return JsonKind.Null;
  const isNegative = first === MINUS;
  for (let at = start + <usize>isNegative; at < end; at++) if (digitAt(at, end) > 9) return JsonKind.Real;
  const length = <u32>(end - start);
  const bound = isNegative ? LEAST : GREATEST;
  if (length > BOUND_BYTES || (length === BOUND_BYTES && compareBytes(start, length, bound, length) > 0))
    return JsonKind.Wide;
  return isNegative ? JsonKind.Negative : JsonKind.Unsigned;
}

function kindOf(value: StringView): JsonKind {
  if (!value.length) return JsonKind.None;
  const first = value.prefix & 0xff;
  if (first === QUOTE) return JsonKind.String;
  if (first === OPEN_ARRAY) return JsonKind.Array;
  if (first === OPEN_OBJECT) return JsonKind.Object;
  const start = bytesOf(value);
  return kindOfWord(start, start + value.length);
}

/** Writes the kind of each value, and gives a bit for each kind that there is. */
export function classifyJson(values: usize, count: u32, kinds: usize): u32 {
  let seen: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const kind = inline.always(kindOf(viewAt(values, row)));
    store<i32>(kinds + (row << 2), kind);
    seen |= 1 << kind;
  }
  return seen;
}

/** Writes a validity that has the rows whose kinds have their bits in `wanted`. */
export function markKinds(kinds: usize, count: u32, wanted: u32, validity: usize): void {
  for (let row: u32 = 0; row < count; row++) putBit(validity, row, (wanted >> load<u32>(kinds + (row << 2))) & 1);
}

/** Writes 64 bits for each value, which are 0 unless it is an array. */
export function measureJsonArrays(values: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const value = viewAt(values, row);
    const start = bytesOf(value);
    const isArray = (value.prefix & 0xff) === OPEN_ARRAY;
    store<u64>(out + (row << 3), <u64>(isArray ? countElements(start, start + value.length) : 0));
  }
}
