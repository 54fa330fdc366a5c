/** `NULL` is the type of a bare NULL literal or parameter, until its context gives it another. */
export type SimpleTypeName =
  'NULL' | 'BOOLEAN' | 'TINYINT' | 'SMALLINT' | 'INTEGER' | 'BIGINT' | 'DOUBLE' | 'VARCHAR' | 'DATE' | 'TIMESTAMP';

export interface DecimalType {
  readonly name: 'DECIMAL';
  readonly precision: number;
  readonly scale: number;
}

/** Plain data that is cloned to workers, so compare with `sameType` or by `name`, never by identity. */
export type SqlType = { readonly name: SimpleTypeName } | DecimalType;

export interface Column {
  readonly name: string;
  readonly type: SqlType;
}

export const NULL_TYPE: SqlType = { name: 'NULL' };
export const BOOLEAN: SqlType = { name: 'BOOLEAN' };
export const TINYINT: SqlType = { name: 'TINYINT' };
export const SMALLINT: SqlType = { name: 'SMALLINT' };
export const INTEGER: SqlType = { name: 'INTEGER' };
export const BIGINT: SqlType = { name: 'BIGINT' };
export const DOUBLE: SqlType = { name: 'DOUBLE' };
export const VARCHAR: SqlType = { name: 'VARCHAR' };
export const DATE: SqlType = { name: 'DATE' };
export const TIMESTAMP: SqlType = { name: 'TIMESTAMP' };

export const MAX_DECIMAL_PRECISION = 38;

export function decimal(precision: number, scale: number): DecimalType {
  return { name: 'DECIMAL', precision, scale };
}

export function isInteger({ name }: SqlType): boolean {
  return name === 'INTEGER' || name === 'BIGINT' || name === 'SMALLINT' || name === 'TINYINT';
}

export function isNumeric(type: SqlType): boolean {
  return isInteger(type) || type.name === 'DOUBLE' || type.name === 'DECIMAL';
}

export function typeText(type: SqlType): string {
  return type.name === 'DECIMAL' ? `DECIMAL(${type.precision},${type.scale})` : type.name;
}

export function sameType(left: SqlType, right: SqlType): boolean {
  if (left.name !== 'DECIMAL' || right.name !== 'DECIMAL') return left.name === right.name;
  return left.precision === right.precision && left.scale === right.scale;
}
