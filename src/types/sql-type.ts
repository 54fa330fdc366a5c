import { Physical, StringViewLayout } from '../bindings/generated.js';
import { quoteName } from './nested-text.js';
import type { TypeName } from './type-table.js';
import { TYPES } from './type-table.js';
import type { Family, TextOfType, TextOfValue, TypeTraits } from './type-traits.js';
import type { Value } from './value.js';

export type SimpleTypeName = Exclude<TypeName, 'DECIMAL' | 'ENUM' | NestedType['name']>;

export interface DecimalType {
  readonly name: 'DECIMAL';
  readonly precision: number;
  readonly scale: number;
}

/** An ENUM's values are ordered as its labels are. enum-labels.ts makes these types. */
export interface EnumType {
  readonly name: 'ENUM';
  readonly labels: readonly string[];
}

/** The elements of a MAP are structs of a key and a value. Only an ARRAY has a size. */
export interface ListType {
  readonly name: 'LIST' | 'ARRAY' | 'MAP';
  readonly element: SqlType;
  readonly size?: number;
}

/** The names of a TUPLE's fields are empty. */
export interface StructType {
  readonly name: 'STRUCT' | 'TUPLE';
  readonly fields: readonly Column[];
}

/** nested-type.ts makes these types, within its limits. */
export type NestedType = ListType | StructType;

/** A VARCHAR that is compared as collation.ts says. */
export interface CollatedType {
  readonly name: 'VARCHAR';
  readonly collation: string;
}

/** Plain data that is cloned to workers, so compare with `sameType` or by `name`, never by identity. */
export type SqlType = { readonly name: SimpleTypeName } | CollatedType | DecimalType | EnumType | NestedType;

export interface Column {
  readonly name: string;
  readonly type: SqlType;
}

export interface TypedValue {
  readonly type: SqlType;
  readonly value: Value;
}

export const NULL_TYPE: SqlType = { name: 'NULL' };
export const BOOLEAN: SqlType = { name: 'BOOLEAN' };
export const TINYINT: SqlType = { name: 'TINYINT' };
export const SMALLINT: SqlType = { name: 'SMALLINT' };
export const INTEGER: SqlType = { name: 'INTEGER' };
export const BIGINT: SqlType = { name: 'BIGINT' };
export const HUGEINT: SqlType = { name: 'HUGEINT' };
export const UHUGEINT: SqlType = { name: 'UHUGEINT' };
export const FLOAT: SqlType = { name: 'FLOAT' };
export const DOUBLE: SqlType = { name: 'DOUBLE' };
export const VARCHAR: SqlType = { name: 'VARCHAR' };
export const JSON_TYPE: SqlType = { name: 'JSON' };
export const BLOB: SqlType = { name: 'BLOB' };
export const BIT: SqlType = { name: 'BIT' };
export const DATE: SqlType = { name: 'DATE' };
export const TIME: SqlType = { name: 'TIME' };
export const TIMETZ: SqlType = { name: 'TIMETZ' };
export const TIMESTAMP: SqlType = { name: 'TIMESTAMP' };
export const TIMESTAMPTZ: SqlType = { name: 'TIMESTAMPTZ' };
export const TIMESTAMP_NS: SqlType = { name: 'TIMESTAMP_NS' };
export const INTERVAL: SqlType = { name: 'INTERVAL' };

/** The integers that kernels compute with, each kind from the narrowest to the widest. */
export const SIGNED_TYPES: readonly SqlType[] = [TINYINT, SMALLINT, INTEGER, BIGINT, HUGEINT];
export const UNSIGNED_TYPES: readonly SqlType[] = [
  { name: 'UTINYINT' },
  { name: 'USMALLINT' },
  { name: 'UINTEGER' },
  { name: 'UBIGINT' },
];

export const MAX_DECIMAL_PRECISION = 38;

export function decimal(precision: number, scale: number): DecimalType {
  return { name: 'DECIMAL', precision, scale };
}

export function traitsOf({ name }: SqlType): TypeTraits<TypeName> {
  return TYPES[name];
}

export function familyOf({ name }: SqlType): Family {
  return TYPES[name].family;
}

export function physicalOf(type: SqlType): Physical {
  const { physical } = TYPES[type.name];
  return typeof physical === 'number' ? physical : physical(type);
}

const WIDTHS: Readonly<Record<Physical, number>> = {
  [Physical.I32]: 4,
  [Physical.I64]: 8,
  [Physical.F64]: 8,
  [Physical.I128]: 16,
  [Physical.Interval]: 16,
  [Physical.String]: StringViewLayout.byteLength,
};

/** The bytes that one value takes in a vector. */
export function widthOf(type: SqlType): number {
  return WIDTHS[physicalOf(type)];
}

/** Whether it is the type of a bare NULL. */
export function isNullType(type: SqlType): boolean {
  return familyOf(type) === 'null';
}

export function isBoolean(type: SqlType): boolean {
  return familyOf(type) === 'boolean';
}

export function isInteger(type: SqlType): boolean {
  return familyOf(type) === 'integer';
}

/** An unsigned integer is held with a sign that is never set, so only its bits are odd in number. */
export function isUnsigned(type: SqlType): boolean {
  return isInteger(type) && (traitsOf(type).bits ?? 0) % 2 === 1;
}

export function isUhugeint({ name }: SqlType): boolean {
  return name === 'UHUGEINT';
}

export function isHugeint({ name }: SqlType): boolean {
  return name === 'HUGEINT';
}

export function isUuid({ name }: SqlType): boolean {
  return name === 'UUID';
}

export function isDecimal(type: SqlType): type is DecimalType {
  return familyOf(type) === 'decimal';
}

export function isFloating(type: SqlType): boolean {
  return familyOf(type) === 'floating';
}

/** Whether it is a floating type whose doubles have been rounded to 32 bits. */
export function isSinglePrecision(type: SqlType): boolean {
  return isFloating(type) && traitsOf(type).bits === TYPES.FLOAT.bits;
}

export function isDoublePrecision(type: SqlType): boolean {
  return isFloating(type) && !isSinglePrecision(type);
}

export function isNumeric(type: SqlType): boolean {
  return isInteger(type) || isFloating(type) || isDecimal(type);
}

/** Whether the type's values are held as UTF-8, as JSON is too. */
export function isText(type: SqlType): boolean {
  return familyOf(type) === 'text' || isJson(type);
}

/** Whether it is a text that need have no form, as JSON must. */
export function isPlainText(type: SqlType): boolean {
  return familyOf(type) === 'text';
}

export function collationOf(type: SqlType): string | undefined {
  return (type as Partial<CollatedType>).collation;
}

export function isJson(type: SqlType): boolean {
  return familyOf(type) === 'json';
}

/** Whether its values are strings of bytes, as text's are too. */
export function isString(type: SqlType): boolean {
  return physicalOf(type) === Physical.String;
}

export function isDateType(type: SqlType): boolean {
  return familyOf(type) === 'date';
}

export function isTimeOfDay(type: SqlType): boolean {
  return familyOf(type) === 'time';
}

/** Whether it counts microseconds since 1970. */
export function isTimestamp(type: SqlType): boolean {
  return familyOf(type) === 'timestamp';
}

export function isRescaledTimestamp(type: SqlType): boolean {
  return familyOf(type) === 'rescaledTimestamp';
}

export function isAnyTimestamp(type: SqlType): boolean {
  return isTimestamp(type) || isRescaledTimestamp(type);
}

export function fractionDigitsOf(type: SqlType): number {
  return traitsOf(type).fractionDigits ?? 6;
}

/** The common type of two timestamp types: the one with a zone, or else the finer. */
export function commonTimestamp(left: SqlType, right: SqlType): SqlType {
  if (left.name === 'TIMESTAMPTZ' || right.name === 'TIMESTAMPTZ') return TIMESTAMPTZ;
  return fractionDigitsOf(left) > fractionDigitsOf(right) ? left : right;
}

export function isInstant(type: SqlType): boolean {
  return traitsOf(type).isZoned === true;
}

/** Whether it counts microseconds on a clock of no particular zone. */
export function isLocalTimestamp(type: SqlType): boolean {
  return isTimestamp(type) && !isInstant(type);
}

export function hasNanoseconds(type: SqlType): boolean {
  return traitsOf(type).fractionDigits === 9;
}

export function isEnum(type: SqlType): type is EnumType {
  return familyOf(type) === 'enum';
}

export function isInterval(type: SqlType): boolean {
  return familyOf(type) === 'interval';
}

/** Whether it is a LIST or an ARRAY. */
export function isList(type: SqlType): type is ListType & { name: 'LIST' | 'ARRAY' } {
  return familyOf(type) === 'list';
}

export function isArray(type: SqlType): type is ListType & { name: 'ARRAY' } {
  return isList(type) && type.size !== undefined;
}

export function isVariableList(type: SqlType): type is ListType & { name: 'LIST' } {
  return isList(type) && type.size === undefined;
}

export function isMap(type: SqlType): type is ListType & { name: 'MAP' } {
  return familyOf(type) === 'map';
}

/** Whether it is a STRUCT or a TUPLE. */
export function isStruct(type: SqlType): type is StructType {
  return familyOf(type) === 'struct';
}

export function isTuple(type: SqlType): type is StructType & { name: 'TUPLE' } {
  return type.name === 'TUPLE';
}

export function hasFieldNames(type: SqlType): type is StructType & { name: 'STRUCT' } {
  return isStruct(type) && !isTuple(type);
}

export function isNested(type: SqlType): type is NestedType {
  return 'element' in type || 'fields' in type;
}

/** The types one level down. */
export function partTypesOf(type: SqlType): SqlType[] {
  return 'element' in type ? [type.element] : 'fields' in type ? type.fields.map((field) => field.type) : [];
}

/** Whether two of its values can be equal and yet be told apart, as 0 and -0 can, or 1 day and 24 hours. */
export function hasDistinctEquals(type: SqlType): boolean {
  if (collationOf(type)) return true;
  return traitsOf(type).equalityKey !== null || (isNested(type) && partTypesOf(type).some(hasDistinctEquals));
}

/** One of each set of equal values, in the order of their first appearance. */
export function distinctValues(type: SqlType, values: readonly Value[]): Value[] {
  const { equalityKey } = traitsOf(type);
  const keyOf = (value: Value): Value => (equalityKey && value !== null ? equalityKey(value as never) : value);
  return [...new Map(values.map((value) => [keyOf(value), value])).values()];
}

/** Whether values of one type stand in for another without an explicit cast. */
export function widensTo(from: SqlType, to: TypeName): boolean {
  return from.name === to || isNullType(from) || traitsOf(from).widensTo.includes(to);
}

/** The text of a value, as a cast to VARCHAR gives it. */
export function formatValue(type: SqlType, value: Value): string {
  return value === null ? 'NULL' : traitsOf(type).print(value as never, type, formatValue as TextOfValue);
}

/** `quote` writes the names of fields. */
export function spellType(type: SqlType, quote: (name: string) => string): string {
  const partText = (part: SqlType): string => (isNullType(part) ? '"NULL"' : spellType(part, quote));
  return traitsOf(type).text?.(type, partText as TextOfType, quote) ?? type.name;
}

export function typeText(type: SqlType): string {
  return spellType(type, quoteName);
}

export function sameType(left: SqlType, right: SqlType): boolean {
  if (left === right || left.name !== right.name) return left === right;
  if (collationOf(left) !== collationOf(right)) return false;
  if (isNested(left) || isEnum(left)) return typeText(left) === typeText(right);
  return !isDecimal(left) || !isDecimal(right) || (left.precision === right.precision && left.scale === right.scale);
}
