import { isFatal } from './convert';

/** Rounds doubles to FLOATs. With `isChecked` a finite value must stay finite, and the row that does not is returned. */
export function roundToFloats(
  doubles: usize,
  isChecked: bool,
  validity: usize,
  orNull: bool,
  count: u32,
  out: usize,
): i32 {
  for (let row: u32 = 0; row < count; row++) {
    const value = load<f64>(doubles + (row << 3));
    const rounded = <f64>(<f32>value);
    if (isChecked && !isFinite(rounded) && isFinite(value) && isFatal(validity, row, orNull)) return row;
    store<f64>(out + (row << 3), rounded);
  }
  return -1;
}
