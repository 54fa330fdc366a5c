import { Arithmetic } from './arithmetic';

export enum DoubleFunction {
  Negate,
  Abs,
  Floor,
  Ceil,
}

export enum Rounding {
  HalfAway,
  Floor,
  Ceil,
  Truncate,
  HalfEven,
}

/** Follows IEEE 754, so it cannot fail. */
export function combineDoubles(operator: Arithmetic, left: usize, right: usize, count: u32, out: usize): void {
  if (operator === Arithmetic.Remainder) {
    for (let offset: u32 = 0; offset < count << 3; offset += 8) {
      store<f64>(out + offset, load<f64>(left + offset) % load<f64>(right + offset));
    }
    return;
  }
  for (let offset: u32 = 0; offset < count << 3; offset += 16) {
    const a = v128.load(left + offset);
    const b = v128.load(right + offset);
    if (operator === Arithmetic.Multiply) v128.store(out + offset, f64x2.mul(a, b));
    else if (operator === Arithmetic.Add) v128.store(out + offset, f64x2.add(a, b));
    else if (operator === Arithmetic.Subtract) v128.store(out + offset, f64x2.sub(a, b));
    else v128.store(out + offset, f64x2.div(a, b));
  }
}

export function mapDoubles(operation: DoubleFunction, values: usize, count: u32, out: usize): void {
  for (let offset: u32 = 0; offset < count << 3; offset += 16) {
    const lanes = v128.load(values + offset);
    if (operation === DoubleFunction.Negate) v128.store(out + offset, f64x2.neg(lanes));
    else if (operation === DoubleFunction.Abs) v128.store(out + offset, f64x2.abs(lanes));
    else if (operation === DoubleFunction.Floor) v128.store(out + offset, f64x2.floor(lanes));
    else v128.store(out + offset, f64x2.ceil(lanes));
  }
}

export function roundHalfAway(value: f64): f64 {
  // The greatest double below a half: adding a whole half would round that very value up.
  return trunc(value + copysign(0.49999999999999994, value));
}

/** Rounds each value to `digits[i]` places after the point, or before it when that is negative. */
export function roundDoubles(rounding: Rounding, values: usize, digits: usize, count: u32, out: usize): void {
  const truncates = rounding === Rounding.Truncate;
  let places: i32 = 0;
  let factor: f64 = 1;
  for (let row: u32 = 0; row < count; row++) {
    if (load<i32>(digits + (row << 2)) !== places) {
      places = load<i32>(digits + (row << 2));
      factor = 10.0 ** abs(<f64>places);
    }
    const value = load<f64>(values + (row << 3));
    const scaled = places < 0 ? value / factor : value * factor;
    const whole = truncates ? trunc(scaled) : rounding === Rounding.HalfEven ? nearest(scaled) : roundHalfAway(scaled);
    let rounded = places < 0 ? whole * factor : whole / factor;
    if (!isFinite(rounded)) rounded = !truncates && places < 0 && isFinite(value) && !isFinite(factor) ? 0 : value;
    store<f64>(out + (row << 3), rounded);
  }
}
