// Whether a cast keeps a value as it is. SQL's casts round, which data from a program must not do unseen.

import {
  commonTimestamp,
  DOUBLE,
  decimal,
  isAnyTimestamp,
  isDateType,
  isDecimal,
  isFloating,
  isNumeric,
  isText,
  MAX_DECIMAL_PRECISION,
  type SqlType,
  sameType,
  TIMESTAMP,
  TIMESTAMPTZ,
  widensTo,
} from '../types/sql-type.js';
import type { Scratch } from '../wasm/scratch.js';
import { FlatVector } from '../wasm/vector.js';
import { compareVectors } from '../wasm/vector-operations.js';
import { castVector } from './cast.js';
import { conversionOf } from './conversions.js';
import { asDecimal, commonInteger, digitsOfBoth, isExact } from './exact-type.js';

/**
 * The type for a column that has values of both, if there is one. It holds them all, but that a DOUBLE rounds long
 * numbers, which `firstLoss` finds.
 */
export function widerType(left: SqlType, right: SqlType): SqlType | undefined {
  if (sameType(left, right)) return left;
  if (isNumeric(left) && isNumeric(right) && (isFloating(left) || isFloating(right))) return DOUBLE;
  if (isExact(left) && isExact(right) && (isDecimal(left) || isDecimal(right))) {
    const { wholeDigits, scale } = digitsOfBoth(left, right);
    return wholeDigits + scale <= MAX_DECIMAL_PRECISION ? decimal(wholeDigits + scale, scale) : undefined;
  }
  if (isExact(left) && isExact(right)) return commonInteger(left, right);
  if (isAnyTimestamp(left) && isAnyTimestamp(right)) return commonTimestamp(left, right);
  return widensTo(left, right.name) ? right : widensTo(right, left.name) ? left : undefined;
}

/** Tells whether a cast can lose part of a value. Between unrelated types it fails instead, so the answer is false. */
export function canLose(from: SqlType, to: SqlType): boolean {
  return !sameType(from, to) && conversionOf(from, to).canLose(from, to);
}

function converted(values: FlatVector, type: SqlType, count: number, scratch: Scratch): FlatVector {
  return sameType(values.type, type) ? values : castVector(values, type, true, count, scratch);
}

/** Compares the values with what they become in `type`. Both are seen as `witness`, a type that shows the difference. */
function firstChange(values: FlatVector, type: SqlType, witness: SqlType, count: number, scratch: Scratch): number {
  const { kernels } = scratch.heap;
  const before = converted(values, witness, count, scratch);
  const after = converted(converted(values, type, count, scratch), witness, count, scratch);
  const differs = scratch.allocate(count * 4);
  compareVectors('<>', before, after, count, differs, scratch.heap);
  return kernels.findChanged(differs, before.validity, after.validity, count);
}

/** The types that keep the parts of a text which `type` would drop. */
function witnessesOf(type: SqlType): SqlType[] {
  if (isFloating(type)) return [decimal(MAX_DECIMAL_PRECISION, 0)];
  if (!isExact(type)) return [isDateType(type) ? TIMESTAMP : TIMESTAMPTZ];
  const { precision, scale } = asDecimal(type);
  // No one DECIMAL has room for both more digits before the point and more after it, so several share the work.
  const spare = MAX_DECIMAL_PRECISION - precision;
  const scales = new Set([scale, scale + spare, Math.min(scale + MAX_DECIMAL_PRECISION / 2, MAX_DECIMAL_PRECISION)]);
  const decimals = [...scales].map((each) => decimal(MAX_DECIMAL_PRECISION, each));
  // A DOUBLE shows a fraction that is too small for any DECIMAL.
  return scale === 0 ? [...decimals, DOUBLE] : decimals;
}

/** A whole type can lose only what follows a point or an exponent. A floating one is only asked to keep integers. */
function suspectTexts(texts: FlatVector, type: SqlType, count: number, scratch: Scratch): FlatVector | undefined {
  if (!isFloating(type) && !(isExact(type) && asDecimal(type).scale === 0)) return texts;
  const suspects = scratch.allocateBitmap(count);
  const found = scratch.heap.kernels.markFractional(texts.data, texts.validity, count, isExact(type), suspects);
  return found > 0 ? new FlatVector(texts.type, texts.data, suspects) : undefined;
}

/** The first row whose value `type` does not hold exactly, or -1. Text that spells no value is left to the cast. */
export function firstLoss(values: FlatVector, type: SqlType, count: number, scratch: Scratch): number {
  if (!canLose(values.type, type)) return -1;
  if (!isText(values.type)) return firstChange(values, type, values.type, count, scratch);
  const texts = suspectTexts(values, type, count, scratch);
  const rows = texts ? witnessesOf(type).map((witness) => firstChange(texts, type, witness, count, scratch)) : [];
  return rows.some((row) => row >= 0) ? Math.min(...rows.filter((row) => row >= 0)) : -1;
}
