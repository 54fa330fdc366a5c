import { MorselError } from '../types/errors.js';
import { type SqlType, typeText } from '../types/sql-type.js';
import type { Scratch } from '../wasm/scratch.js';
import { readValue } from '../wasm/values.js';
import type { FlatVector } from '../wasm/vector.js';
import { conversionOf } from './conversions.js';
import { describeValue } from './describe.js';

export function castCanFail(from: SqlType, to: SqlType): boolean {
  return conversionOf(from, to).canFail(from, to);
}

function castError(source: FlatVector, row: number, type: SqlType, scratch: Scratch): MorselError {
  const value = describeValue(source.type, readValue(scratch.heap, source, row));
  const reason = conversionOf(source.type, type).failure;
  return new MorselError('CONVERSION', `Could not convert ${value} to ${typeText(type)}${reason ? `: ${reason}` : ''}`);
}

export function castVector(
  source: FlatVector,
  type: SqlType,
  orNull: boolean,
  count: number,
  scratch: Scratch,
): FlatVector {
  const { vector, failedRow } = conversionOf(source.type, type).run(source, type, orNull, count, scratch);
  if (failedRow >= 0) throw castError(source, failedRow, type, scratch);
  return vector;
}
