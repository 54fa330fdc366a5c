import { Physical } from '../bindings/generated.js';
import type { SqlType } from '../types/sql-type.js';

/** The most digits that always fit 64 bits. */
export const MAX_I64_DIGITS = 18;

export function physicalOf(type: SqlType): Physical {
  switch (type.name) {
    case 'BIGINT':
    case 'TIME':
    case 'TIMESTAMP':
    case 'TIMESTAMPTZ':
      return Physical.I64;
    case 'DECIMAL':
      return type.precision <= MAX_I64_DIGITS ? Physical.I64 : Physical.I128;
    case 'FLOAT':
    case 'DOUBLE':
      return Physical.F64;
    case 'VARCHAR':
    case 'BLOB':
      return Physical.String;
    case 'INTERVAL':
      return Physical.Interval;
    default:
      return Physical.I32;
  }
}

/** The bytes that one value takes in a vector. */
export function widthOf(type: SqlType): number {
  const physical = physicalOf(type);
  if (physical === Physical.I32) return 4;
  return physical === Physical.I64 || physical === Physical.F64 ? 8 : 16;
}
