import type { SchemaElement } from 'hyparquet';
import { castVector } from '../../expr/cast.js';
import {
  BLOB,
  BOOLEAN,
  type DecimalType,
  INTEGER,
  INTERVAL,
  JSON_TYPE,
  SMALLINT,
  type SqlType,
  TIMESTAMP,
  TINYINT,
  VARCHAR,
  widthOf,
} from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { FlatVector } from '../../wasm/vector.js';
import { type ArrowType, DateUnit, FloatPrecision, TimeUnit, TypeId } from '../arrow/arrow-shapes.js';
import { decoderOf, fitDecimals } from '../arrow/decoders.js';
import { checkJson, checkText } from '../arrow/string-decoders.js';
import { decodeIntervals } from '../arrow/time-decoders.js';
import type { StoredSlice } from './stored-slice.js';

export interface ParquetDecoder {
  readonly type: SqlType;
  decode(slice: StoredSlice): Pointer;
}

const TIME_UNITS: Record<string, number> = {
  MILLIS: TimeUnit.Millisecond,
  MICROS: TimeUnit.Microsecond,
  NANOS: TimeUnit.Nanosecond,
};

/** The integer types that are stored in 32 bits though they have fewer. */
const NARROW_INTEGERS: Record<string, SqlType | undefined> = {
  INT_8: TINYINT,
  INT_16: SMALLINT,
  UINT_8: SMALLINT,
  UINT_16: INTEGER,
};

/** The logical type, spelled as the older converted types are: `UINT_16`, `TIME_MILLIS`. */
export function annotationOf({ logical_type: logical, converted_type: converted }: SchemaElement): string {
  if (logical?.type === 'INTEGER') return `${logical.isSigned ? '' : 'U'}INT_${logical.bitWidth}`;
  if (logical?.type === 'TIME' || logical?.type === 'TIMESTAMP') return `${logical.type}_${logical.unit}`;
  return logical?.type ?? converted ?? '';
}

function asArrow(type: ArrowType): ParquetDecoder | undefined {
  const decoder = decoderOf(type);
  return decoder && { type: decoder.type, decode: (slice) => decoder.decode(slice) };
}

function decodeDecimals(slice: StoredSlice, type: DecimalType, isInteger: boolean): Pointer {
  const { heap, scratch, count, fixedBytes } = slice;
  if (widthOf(type) === 8 && fixedBytes > 0 && fixedBytes <= 8) {
    const values = isInteger ? slice.resize(slice.copyValues(), fixedBytes, true, 8) : scratch.allocate(count * 8);
    if (!isInteger) heap.kernels.bigEndianToI64(slice.copyValues(), fixedBytes, count, values);
    const wide = heap.kernels.findBeyond(values, count, 10n ** BigInt(type.precision) - 1n);
    slice.check(wide, `has more than the ${type.precision} digits of its type`);
    return values;
  }
  if (isInteger) return fitDecimals(slice, slice.resize(slice.copyValues(), fixedBytes, true, 16), type);
  const values = scratch.allocate(count * 16);
  slice.check(heap.kernels.bigEndianToI128(slice.strings(), count, values), 'has too many digits');
  return fitDecimals(slice, values, type);
}

function decimalDecoder(element: SchemaElement, isInteger: boolean): ParquetDecoder | undefined {
  const { precision, scale = 0 } = element.logical_type?.type === 'DECIMAL' ? element.logical_type : element;
  const type = Number.isInteger(precision) && decoderOf({ typeId: TypeId.Decimal, precision, scale })?.type;
  return type ? { type, decode: (slice) => decodeDecimals(slice, type as DecimalType, isInteger) } : undefined;
}

function integerDecoder(element: SchemaElement, bitWidth: number): ParquetDecoder | undefined {
  const annotation = annotationOf(element);
  const [kind, unitName] = annotation.split('_');
  const unit = TIME_UNITS[unitName];
  const narrow = NARROW_INTEGERS[annotation];
  if (narrow && bitWidth === 32) return { type: narrow, decode: (slice) => slice.copyValues() };
  if (kind === 'DECIMAL') return decimalDecoder(element, true);
  if (kind === 'DATE') return bitWidth === 32 ? asArrow({ typeId: TypeId.Date, unit: DateUnit.Day }) : undefined;
  if (kind === 'TIME') return asArrow({ typeId: TypeId.Time, unit, bitWidth });
  if (kind !== 'TIMESTAMP') return asArrow({ typeId: TypeId.Int, bitWidth, isSigned: kind !== 'UINT' });
  const isUtc = element.logical_type?.type === 'TIMESTAMP' && element.logical_type.isAdjustedToUTC;
  return bitWidth === 64 ? asArrow({ typeId: TypeId.Timestamp, unit, timezone: isUtc ? 'UTC' : null }) : undefined;
}

function decodeInt96(slice: StoredSlice): Pointer {
  const values = slice.scratch.allocate(slice.count * 8);
  slice.heap.kernels.int96ToTimestamps(slice.copyValues(), slice.count, values);
  return values;
}

function decodeUuids(slice: StoredSlice): Pointer {
  const values = slice.scratch.allocate(slice.count * 16);
  slice.heap.kernels.readUuids(slice.copyValues(), slice.count, values);
  return values;
}

function decodeText(slice: StoredSlice): Pointer {
  return slice.isAscii ? slice.strings() : checkText(slice, slice.strings());
}

function decodeIntervalText(slice: StoredSlice): Pointer {
  return castVector(new FlatVector(VARCHAR, slice.strings(), 0), INTERVAL, false, slice.count, slice.scratch).data;
}

function bytesDecoder(element: SchemaElement, binaryAsString: boolean): ParquetDecoder | undefined {
  const annotation = annotationOf(element);
  const length = element.type === 'BYTE_ARRAY' ? undefined : (element.type_length ?? 0);
  if (length !== undefined && !(Number.isInteger(length) && length > 0)) return undefined;
  if (annotation === 'DECIMAL') return decimalDecoder(element, false);
  if (annotation === 'UUID' && length === 16) return { type: { name: 'UUID' }, decode: decodeUuids };
  if (annotation === 'INTERVAL' && length === 12)
    return { type: INTERVAL, decode: (slice) => decodeIntervals(slice, 12) };
  if (annotation === 'FLOAT16' && length === 2)
    return asArrow({ typeId: TypeId.Float, precision: FloatPrecision.Half });
  if (annotation === 'JSON') return { type: JSON_TYPE, decode: (slice) => checkJson(slice, decodeText(slice)) };
  if (binaryAsString || ['STRING', 'UTF8', 'ENUM'].includes(annotation)) return { type: VARCHAR, decode: decodeText };
  return { type: BLOB, decode: (slice) => slice.strings() };
}

/** Gives nothing for a type that is not supported. An annotation that is not known leaves the stored type. */
export function parquetDecoderOf(
  element: SchemaElement,
  binaryAsString: boolean,
  isIntervalText?: boolean,
): ParquetDecoder | undefined {
  switch (element.type) {
    case 'BOOLEAN':
      return { type: BOOLEAN, decode: (slice) => slice.copyValues() };
    case 'INT32':
      return integerDecoder(element, 32);
    case 'INT64':
      return integerDecoder(element, 64);
    case 'INT96':
      return { type: TIMESTAMP, decode: decodeInt96 };
    case 'FLOAT':
      return asArrow({ typeId: TypeId.Float, precision: FloatPrecision.Single });
    case 'DOUBLE':
      return asArrow({ typeId: TypeId.Float, precision: FloatPrecision.Double });
    case 'BYTE_ARRAY':
      return isIntervalText ? { type: INTERVAL, decode: decodeIntervalText } : bytesDecoder(element, binaryAsString);
    case 'FIXED_LEN_BYTE_ARRAY':
      return bytesDecoder(element, binaryAsString);
    default:
      return undefined;
  }
}
