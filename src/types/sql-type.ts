/** `NULL` is the type of a bare NULL literal or parameter, until its context gives it another. */
export type SimpleTypeName =
  | 'NULL'
  | 'BOOLEAN'
  | 'TINYINT'
  | 'SMALLINT'
  | 'INTEGER'
  | 'BIGINT'
  | 'FLOAT'
  | 'DOUBLE'
  | 'VARCHAR'
  | 'BLOB'
  | 'DATE'
  | 'TIME'
  | 'TIMESTAMP'
  | 'TIMESTAMPTZ'
  | 'INTERVAL';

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
export const FLOAT: SqlType = { name: 'FLOAT' };
export const DOUBLE: SqlType = { name: 'DOUBLE' };
export const VARCHAR: SqlType = { name: 'VARCHAR' };
export const BLOB: SqlType = { name: 'BLOB' };
export const DATE: SqlType = { name: 'DATE' };
export const TIME: SqlType = { name: 'TIME' };
export const TIMESTAMP: SqlType = { name: 'TIMESTAMP' };
/** Held as a TIMESTAMP in UTC, the only zone there is. */
export const TIMESTAMPTZ: SqlType = { name: 'TIMESTAMPTZ' };
export const INTERVAL: SqlType = { name: 'INTERVAL' };

export const MAX_DECIMAL_PRECISION = 38;

export function decimal(precision: number, scale: number): DecimalType {
  return { name: 'DECIMAL', precision, scale };
}

export function isInteger({ name }: SqlType): boolean {
  return name === 'INTEGER' || name === 'BIGINT' || name === 'SMALLINT' || name === 'TINYINT';
}

export function isFloating({ name }: SqlType): boolean {
  return name === 'DOUBLE' || name === 'FLOAT';
}

/** Whether its values are strings of bytes. */
export function isString({ name }: SqlType): boolean {
  return name === 'VARCHAR' || name === 'BLOB';
}

export function isTimestamp({ name }: SqlType): boolean {
  return name === 'TIMESTAMP' || name === 'TIMESTAMPTZ';
}

/** Whether two of its values can be equal and yet be told apart, as 0 and -0 can, or 1 day and 24 hours. */
export function hasDistinctEquals(type: SqlType): boolean {
  return isFloating(type) || type.name === 'INTERVAL';
}

export function isNumeric(type: SqlType): boolean {
  return isInteger(type) || isFloating(type) || type.name === 'DECIMAL';
}

export function typeText(type: SqlType): string {
  if (type.name === 'TIMESTAMPTZ') return 'TIMESTAMP WITH TIME ZONE';
  return type.name === 'DECIMAL' ? `DECIMAL(${type.precision},${type.scale})` : type.name;
}

export function sameType(left: SqlType, right: SqlType): boolean {
  if (left.name !== 'DECIMAL' || right.name !== 'DECIMAL') return left.name === right.name;
  return left.precision === right.precision && left.scale === right.scale;
}
