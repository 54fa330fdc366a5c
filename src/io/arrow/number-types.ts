import { BIGINT, DOUBLE, decimal, FLOAT, INTEGER, SMALLINT, type SqlType, TINYINT } from '../../types/sql-type.js';
import { type ArrowType, FloatPrecision, TypeId } from './arrow-shapes.js';

/** The integer types by their width in bits. An unsigned integer takes the type of twice its width. */
const INTEGER_TYPES: Record<number, SqlType | undefined> = {
  8: TINYINT,
  16: SMALLINT,
  32: INTEGER,
  64: BIGINT,
  128: decimal(20, 0),
};

/** The type of Arrow's integers or floating-point numbers, and so of a typed array's elements. */
export function numberTypeOf({ typeId, precision, bitWidth = 0, isSigned }: ArrowType): SqlType | undefined {
  if (typeId === TypeId.Float) return precision === FloatPrecision.Double ? DOUBLE : FLOAT;
  return bitWidth < 8 || bitWidth > 64 ? undefined : INTEGER_TYPES[isSigned ? bitWidth : bitWidth * 2];
}
