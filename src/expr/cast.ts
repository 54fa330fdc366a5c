import type { SqlType } from '../types/sql-type.js';
import type { Scratch } from '../wasm/scratch.js';
import type { FlatVector } from '../wasm/vector.js';
import { convert } from './conversion.js';
import { conversionOf } from './conversions.js';

export function castCanFail(from: SqlType, to: SqlType): boolean {
  return conversionOf(from, to).canFail(from, to);
}

export function castVector(
  source: FlatVector,
  type: SqlType,
  orNull: boolean,
  count: number,
  scratch: Scratch,
): FlatVector {
  return convert(conversionOf(source.type, type), source, type, orNull, count, scratch);
}
