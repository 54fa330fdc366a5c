import type { SchemaElement } from 'hyparquet';
import { castVector } from '../../expr/cast.js';
import {
  BLOB,
  INTEGER,
  INTERVAL,
  JSON_TYPE,
  SMALLINT,
  type SqlType,
  TIMESTAMP,
  TINYINT,
  VARCHAR,
} from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { FlatVector } from '../../wasm/vector.js';
import { type ArrowType, DateUnit, FloatPrecision, TimeUnit, TypeId } from '../arrow/arrow-shapes.js';
import type { DataSlice } from '../arrow/data-slice.js';
import { decoderOf, fitDecimals } from '../arrow/decoders.js';
import { checkJson, checkText } from '../arrow/string-decoders.js';
import { decodeIntervals } from '../arrow/time-decoders.js';

/** Parquet's plain encoding of fixed widths is Arrow's layout. Byte arrays come from `strings`, as views. */
export interface ParquetDecoder {
  readonly type: SqlType;
  decode(slice: DataSlice, strings: () => Pointer): Pointer;
}

const TIME_UNITS: Record<string, number> = {
  MILLIS: TimeUnit.Millisecond,
  MICROS: TimeUnit.Microsecond,
  NANOS: TimeUnit.Nanosecond,
};

/** Those that are stored in 32 bits though they have fewer. */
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

function decimalDecoder(element: SchemaElement, bitWidth: number): ParquetDecoder | undefined {
  const { precision, scale = 0 } = element.logical_type?.type === 'DECIMAL' ? element.logical_type : element;
  const decoder = asArrow({ typeId: TypeId.Decimal, bitWidth, precision, scale });
  if (!decoder || bitWidth < 128) return decoder;
  return {
    type: decoder.type,
    decode(slice, strings) {
      const values = slice.scratch.allocate(slice.count * 16);
      slice.check(slice.heap.kernels.bigEndianToI128(strings(), slice.count, values), 'has too many digits');
      return fitDecimals(slice, values, decoder.type);
    },
  };
}

function integerDecoder(element: SchemaElement, bitWidth: number): ParquetDecoder | undefined {
  const annotation = annotationOf(element);
  const [kind, unitName] = annotation.split('_');
  const unit = TIME_UNITS[unitName];
  const narrow = NARROW_INTEGERS[annotation];
  if (narrow && bitWidth === 32) return { type: narrow, decode: (slice) => slice.copyValues(4) };
  if (kind === 'DECIMAL') return decimalDecoder(element, bitWidth);
  if (kind === 'DATE') return bitWidth === 32 ? asArrow({ typeId: TypeId.Date, unit: DateUnit.Day }) : undefined;
  if (kind === 'TIME') return asArrow({ typeId: TypeId.Time, unit, bitWidth });
  if (kind !== 'TIMESTAMP') return asArrow({ typeId: TypeId.Int, bitWidth, isSigned: kind !== 'UINT' });
  const isUtc = element.logical_type?.type === 'TIMESTAMP' && element.logical_type.isAdjustedToUTC;
  return bitWidth === 64 ? asArrow({ typeId: TypeId.Timestamp, unit, timezone: isUtc ? 'UTC' : null }) : undefined;
}

function decodeInt96(slice: DataSlice): Pointer {
  const values = slice.scratch.allocate(slice.count * 8);
  slice.heap.kernels.int96ToTimestamps(slice.copyValues(12), slice.count, values);
  return values;
}

/** Flipping the top bit subtracts the bias that types/uuid.ts describes. */
function decodeUuids({ heap, scratch, count }: DataSlice, strings: () => Pointer): Pointer {
  const values = scratch.allocate(count * 16);
  heap.kernels.bigEndianToI128(strings(), count, values);
  const bytes = heap.u8;
  for (let row = 0; row < count; row++) bytes[values + row * 16 + 15] ^= 0x80;
  return values;
}

function decodeIntervalText(slice: DataSlice, strings: () => Pointer): Pointer {
  return castVector(new FlatVector(VARCHAR, strings(), 0), INTERVAL, false, slice.count, slice.scratch).data;
}

function bytesDecoder(element: SchemaElement, binaryAsString: boolean): ParquetDecoder | undefined {
  const annotation = annotationOf(element);
  const length = element.type === 'BYTE_ARRAY' ? undefined : (element.type_length ?? 0);
  if (length !== undefined && length <= 0) return undefined;
  if (annotation === 'DECIMAL') return decimalDecoder(element, 128);
  if (annotation === 'UUID' && length === 16) return { type: { name: 'UUID' }, decode: decodeUuids };
  if (annotation === 'INTERVAL' && length === 12)
    return { type: INTERVAL, decode: (slice) => decodeIntervals(slice, 12) };
  if (annotation === 'FLOAT16' && length === 2)
    return asArrow({ typeId: TypeId.Float, precision: FloatPrecision.Half });
  if (annotation === 'JSON')
    return { type: JSON_TYPE, decode: (slice, strings) => checkJson(slice, checkText(slice, strings())) };
  if (binaryAsString || ['STRING', 'UTF8', 'ENUM'].includes(annotation))
    return { type: VARCHAR, decode: (slice, strings) => checkText(slice, strings()) };
  return { type: BLOB, decode: (_, strings) => strings() };
}

/** Gives nothing for a type that is not supported. An annotation that is not known leaves the stored type. */
export function parquetDecoderOf(
  element: SchemaElement,
  binaryAsString: boolean,
  isIntervalText?: boolean,
): ParquetDecoder | undefined {
  switch (element.type) {
    case 'BOOLEAN':
      return asArrow({ typeId: TypeId.Bool });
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
