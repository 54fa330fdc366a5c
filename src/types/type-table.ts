// Everything about each type, in one row. A new type is a name and a row here, and the compiler says what the row lacks.

import { Physical, TextSyntax } from '../bindings/generated.js';
import { parseBits } from './bits.js';
import { codeOf, enumText } from './enum-labels.js';
import { intervalBytes, lengthOfInterval } from './interval.js';
import { parseInterval } from './interval-text.js';
import {
  formatList,
  formatMap,
  formatStruct,
  formatTuple,
  listTypeText,
  mapTypeText,
  structTypeText,
} from './nested-text.js';
import type { ParquetElement, ParquetForm, TypeArguments, TypeTraits } from './type-traits.js';
import { parseUhugeint } from './uhugeint.js';
import { formatUuid, parseUuid, uuidBytes } from './uuid.js';
import {
  formatBlob,
  formatDate,
  formatDecimal,
  formatDouble,
  formatFloat,
  formatInstant,
  formatInterval,
  formatNanoseconds,
  formatTime,
  formatTimestamp,
  isInfinite,
  parseBlob,
} from './value-text.js';
import { formatZonedTime, parseZonedTime } from './zoned-time.js';

/** `NULL` is the type of a bare NULL literal or parameter, until its context gives it another. */
export type TypeName =
  | 'NULL'
  | 'BOOLEAN'
  | 'TINYINT'
  | 'SMALLINT'
  | 'INTEGER'
  | 'BIGINT'
  | 'HUGEINT'
  | 'UTINYINT'
  | 'USMALLINT'
  | 'UINTEGER'
  | 'UBIGINT'
  | 'UHUGEINT'
  | 'DECIMAL'
  | 'FLOAT'
  | 'DOUBLE'
  | 'VARCHAR'
  | 'JSON'
  | 'BLOB'
  | 'BIT'
  | 'DATE'
  | 'TIME'
  | 'TIMETZ'
  | 'TIMESTAMP'
  | 'TIMESTAMPTZ'
  | 'TIMESTAMP_S'
  | 'TIMESTAMP_MS'
  | 'TIMESTAMP_NS'
  | 'INTERVAL'
  | 'ENUM'
  | 'UUID'
  | 'LIST'
  | 'ARRAY'
  | 'MAP'
  | 'STRUCT'
  | 'TUPLE';

/** DuckDB's types that have no row yet. */
export const UNSUPPORTED_TYPES = `BIGNUM, VARINT, TIME_NS,
  TIMESTAMPTZ_NS, UNION, VARIANT, GEOMETRY, TYPE`;

/** The most digits that always fit 64 bits, and 32. */
export const MAX_I64_DIGITS = 18;
const MAX_I32_DIGITS = 9;

const PARQUET_TEXT: ParquetElement = { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } };

function inParquet(element: ParquetElement, encode: ParquetForm['encode'] = 'value'): () => ParquetForm[] {
  return () => [{ element, encode }];
}

function decimalInParquet({ precision = 0, scale }: TypeArguments): ParquetForm[] {
  const stored: ParquetElement =
    precision > MAX_I64_DIGITS
      ? { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16 }
      : { type: precision > MAX_I32_DIGITS ? 'INT64' : 'INT32' };
  return inParquet({
    ...stored,
    converted_type: 'DECIMAL',
    precision,
    scale,
    logical_type: { type: 'DECIMAL', precision, scale },
  })();
}

/** A file has no DECIMAL of 39 digits, so a column with such a value is written as text. */
function hugeInParquet(): ParquetForm[] {
  return [
    {
      element: decimalInParquet({ name: 'DECIMAL', precision: 38, scale: 0 })[0].element,
      encode: (value: bigint) => (value < 10n ** 38n && value > -(10n ** 38n) ? value : undefined),
    },
    { element: PARQUET_TEXT, encode: 'text' },
  ];
}

const SMALL_INTEGER = {
  family: 'integer',
  physical: Physical.I32,
  equalityKey: null,
  print: String,
  parse: TextSyntax.Integer,
  js: 'int32',
} as const;

/** NaN equals itself, and adding 0 turns -0 into 0. */
const FLOATING = {
  family: 'floating',
  physical: Physical.F64,
  equalityKey: (value: number): number => value + 0,
  parse: TextSyntax.Double,
  js: 'double',
} as const;

/** Microseconds since 1970, in UTC. */
const MOMENT = { family: 'timestamp', physical: Physical.I64, equalityKey: null, js: 'date' } as const;

function timestampInParquet(unit: string, isAdjustedToUTC = false): ParquetElement {
  return { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC, unit } };
}

/** Seconds or milliseconds since 1970, as far as a TIMESTAMP reaches. Its infinities are those of a TIMESTAMP. */
function coarseTimestamp(
  fractionDigits: number,
): Omit<TypeTraits<TypeName>, 'spellings' | 'ids' | 'widensTo' | 'arrow'> {
  const unit = 10n ** BigInt(6 - fractionDigits);
  const microseconds = (value: bigint): bigint => (isInfinite(value) ? value : value * unit);
  const milliseconds = (value: bigint): unknown => (isInfinite(value) ? undefined : microseconds(value) / 1000n);
  return {
    ...MOMENT,
    family: 'rescaledTimestamp',
    fractionDigits,
    print: (value: bigint) => formatTimestamp(microseconds(value), ''),
    parse: TextSyntax.Timestamp,
    parquet: () => [
      { element: timestampInParquet('MILLIS'), encode: milliseconds },
      { element: timestampInParquet('MICROS'), encode: microseconds },
    ],
  };
}

/** One string of bytes, as assembly/nested lays it out. The parser has a rule for each, so none has a spelling. */
const NESTED = {
  spellings: '',
  physical: Physical.String,
  widensTo: [],
  equalityKey: null,
  parse: 'parts',
  // Only a nested type's leaves are written.
  parquet: () => [],
  js: 'nested',
} as const satisfies Partial<TypeTraits<TypeName>>;

const LIST: TypeTraits<TypeName> = {
  ...NESTED,
  ids: [101],
  family: 'list',
  text: listTypeText,
  print: formatList,
  arrow: { type: (arrow, _, [element]) => new arrow.List(element), packing: 'list' },
};

const STRUCT: TypeTraits<TypeName> = {
  ...NESTED,
  ids: [100],
  family: 'struct',
  text: structTypeText,
  print: formatStruct,
  arrow: { type: (arrow, _, fields) => new arrow.Struct(fields), packing: 'struct' },
};

const INTEGER: TypeTraits<TypeName> = {
  ...SMALL_INTEGER,
  ids: [13, 'int4', 23],
  spellings: 'INTEGER INT INT4 INT32 INTEGRAL SIGNED',
  bits: 32,
  widensTo: ['BIGINT', 'HUGEINT', 'DECIMAL', 'FLOAT', 'DOUBLE'],
  arrow: { type: (arrow) => new arrow.Int32(), packing: 4 },
  parquet: inParquet({ type: 'INT32' }),
};

export const TYPES: Readonly<Record<TypeName, TypeTraits<TypeName>>> = {
  // The type of NULL widens to every type, and leaves the database as an INTEGER.
  NULL: { ...INTEGER, ids: [1], spellings: '', family: 'null' },
  // A value is 0 or 1. It converts as an integer of two bits would.
  BOOLEAN: {
    ids: [10, 'bool', 16],
    spellings: 'BOOLEAN BOOL LOGICAL',
    family: 'boolean',
    physical: Physical.I32,
    bits: 2,
    widensTo: [],
    equalityKey: null,
    print: (value: number) => (value ? 'true' : 'false'),
    parse: TextSyntax.Boolean,
    arrow: { type: (arrow) => new arrow.Bool(), packing: 'bits' },
    parquet: inParquet({ type: 'BOOLEAN' }, Boolean),
    js: 'boolean',
  },
  TINYINT: {
    ...SMALL_INTEGER,
    ids: [11],
    spellings: 'TINYINT INT1',
    bits: 8,
    widensTo: ['SMALLINT', 'INTEGER', ...INTEGER.widensTo],
    arrow: { type: (arrow) => new arrow.Int8(), packing: 1 },
    parquet: inParquet({ type: 'INT32', converted_type: 'INT_8' }),
  },
  SMALLINT: {
    ...SMALL_INTEGER,
    ids: [12, 'int2', 21],
    spellings: 'SMALLINT INT2 INT16 SHORT',
    bits: 16,
    widensTo: ['INTEGER', ...INTEGER.widensTo],
    arrow: { type: (arrow) => new arrow.Int16(), packing: 2 },
    parquet: inParquet({ type: 'INT32', converted_type: 'INT_16' }),
  },
  INTEGER,
  BIGINT: {
    ...SMALL_INTEGER,
    ids: [14, 'int8', 20],
    spellings: 'BIGINT INT8 INT64 LONG OID',
    physical: Physical.I64,
    bits: 64,
    widensTo: ['HUGEINT', 'DECIMAL', 'FLOAT', 'DOUBLE'],
    arrow: { type: (arrow) => new arrow.Int64(), packing: 8 },
    parquet: inParquet({ type: 'INT64' }),
    js: 'int64',
  },
  HUGEINT: {
    ...SMALL_INTEGER,
    ids: [50],
    spellings: 'HUGEINT INT128',
    physical: Physical.I128,
    bits: 128,
    widensTo: ['DECIMAL', 'FLOAT', 'DOUBLE'],
    arrow: { type: (arrow) => new arrow.Decimal(0, 38, 128), packing: 16 },
    parquet: hugeInParquet,
    js: 'int64',
  },
  // Each unsigned integer up to UBIGINT is held as a signed one that is wider, so that kernels need to know only its range.
  UTINYINT: {
    ...SMALL_INTEGER,
    ids: [28],
    spellings: 'UTINYINT UINT8',
    bits: 9,
    widensTo: ['SMALLINT', 'USMALLINT', 'INTEGER', 'UINTEGER', 'UBIGINT', 'UHUGEINT', ...INTEGER.widensTo],
    arrow: { type: (arrow) => new arrow.Uint8(), packing: 1 },
    parquet: inParquet({ type: 'INT32', converted_type: 'UINT_8' }),
  },
  USMALLINT: {
    ...SMALL_INTEGER,
    ids: [29],
    spellings: 'USMALLINT UINT16',
    bits: 17,
    widensTo: ['INTEGER', 'UINTEGER', 'UBIGINT', 'UHUGEINT', ...INTEGER.widensTo],
    arrow: { type: (arrow) => new arrow.Uint16(), packing: 2 },
    parquet: inParquet({ type: 'INT32', converted_type: 'UINT_16' }),
  },
  UINTEGER: {
    ...SMALL_INTEGER,
    ids: [30],
    spellings: 'UINTEGER UINT32',
    physical: Physical.I64,
    bits: 33,
    widensTo: ['UBIGINT', 'UHUGEINT', ...INTEGER.widensTo],
    arrow: { type: (arrow) => new arrow.Uint32(), packing: 4 },
    parquet: inParquet({ type: 'INT32', converted_type: 'UINT_32' }, Number),
    js: 'int64',
  },
  UBIGINT: {
    ...SMALL_INTEGER,
    ids: [31],
    spellings: 'UBIGINT UINT64',
    physical: Physical.I128,
    bits: 65,
    widensTo: ['HUGEINT', 'UHUGEINT', 'DECIMAL', 'FLOAT', 'DOUBLE'],
    arrow: { type: (arrow) => new arrow.Uint64(), packing: 8 },
    parquet: inParquet({ type: 'INT64', converted_type: 'UINT_64' }),
    js: 'int64',
  },
  // See uhugeint.ts. Arrow's decimals of 128 bits hold only half of its values, so it leaves as text.
  UHUGEINT: {
    ...SMALL_INTEGER,
    ids: [49],
    spellings: 'UHUGEINT UINT128',
    physical: Physical.I128,
    bits: 129,
    widensTo: ['DECIMAL', 'FLOAT', 'DOUBLE'],
    parse: parseUhugeint,
    arrow: { type: (arrow) => new arrow.Utf8(), packing: 'text' },
    parquet: hugeInParquet,
    js: 'int64',
  },
  // The number times 10 ** scale.
  DECIMAL: {
    ids: [21, 'numeric', 1700],
    spellings: 'DECIMAL DEC NUMERIC',
    text: ({ precision, scale }) => `DECIMAL(${precision},${scale})`,
    family: 'decimal',
    physical: ({ precision = 0 }) => (precision <= MAX_I64_DIGITS ? Physical.I64 : Physical.I128),
    widensTo: ['FLOAT', 'DOUBLE'],
    equalityKey: null,
    print: (value: bigint, { precision = 0, scale = 0 }) => formatDecimal(value, precision, scale),
    parse: TextSyntax.Decimal,
    arrow: { type: (arrow, { precision = 0, scale = 0 }) => new arrow.Decimal(scale, precision, 128), packing: 16 },
    parquet: decimalInParquet,
    js: 'decimal',
  },
  // A double that has been rounded to 32 bits.
  FLOAT: {
    ...FLOATING,
    ids: [22, 'float4', 700],
    spellings: 'FLOAT FLOAT4 REAL',
    bits: 24,
    widensTo: ['DOUBLE'],
    print: formatFloat,
    arrow: { type: (arrow) => new arrow.Float32(), packing: 'float32' },
    parquet: inParquet({ type: 'FLOAT' }),
  },
  DOUBLE: {
    ...FLOATING,
    ids: [23, 'float8', 701],
    spellings: 'DOUBLE FLOAT8',
    bits: 53,
    widensTo: [],
    print: formatDouble,
    arrow: { type: (arrow) => new arrow.Float64(), packing: 8 },
    parquet: inParquet({ type: 'DOUBLE' }),
  },
  VARCHAR: {
    ids: [25, 'varchar', 1043],
    spellings: 'VARCHAR TEXT STRING CHAR CHARACTER NCHAR NVARCHAR BPCHAR',
    family: 'text',
    physical: Physical.String,
    widensTo: [],
    equalityKey: null,
    print: String,
    parse: String,
    arrow: { type: (arrow) => new arrow.Utf8(), packing: 'bytes' },
    parquet: inParquet(PARQUET_TEXT, 'bytes'),
    js: 'string',
  },
  // Text as it was written, which the cast has checked.
  JSON: {
    ids: [25, 'json', 114],
    spellings: 'JSON',
    family: 'json',
    physical: Physical.String,
    widensTo: ['VARCHAR'],
    equalityKey: null,
    print: String,
    parse: String,
    arrow: { type: (arrow) => new arrow.Utf8(), extension: 'arrow.json', packing: 'bytes' },
    parquet: inParquet({ type: 'BYTE_ARRAY', logical_type: { type: 'JSON' } }, 'bytes'),
    js: 'string',
  },
  // As a `Value`, a BLOB is a string with a character for each byte.
  BLOB: {
    ids: [26, 'bytea', 17],
    spellings: 'BLOB BYTEA BINARY VARBINARY',
    family: 'bytes',
    physical: Physical.String,
    widensTo: [],
    equalityKey: null,
    print: formatBlob,
    parse: parseBlob,
    arrow: { type: (arrow) => new arrow.Binary(), packing: 'bytes' },
    parquet: inParquet({ type: 'BYTE_ARRAY' }, 'bytes'),
    js: 'bytes',
  },
  // See bits.ts.
  BIT: {
    ids: [36, 'bit', 1560],
    spellings: 'BIT BITSTRING',
    family: 'bits',
    physical: Physical.String,
    widensTo: [],
    equalityKey: null,
    print: String,
    parse: parseBits,
    arrow: { type: (arrow) => new arrow.Utf8(), packing: 'bytes' },
    parquet: inParquet(PARQUET_TEXT, 'bytes'),
    js: 'string',
  },
  // Days since 1970.
  DATE: {
    ids: [15, 'date', 1082],
    spellings: 'DATE',
    family: 'date',
    physical: Physical.I32,
    widensTo: ['TIMESTAMP', 'TIMESTAMPTZ', 'TIMESTAMP_S', 'TIMESTAMP_MS', 'TIMESTAMP_NS'],
    equalityKey: null,
    print: formatDate,
    parse: TextSyntax.Date,
    arrow: { type: (arrow) => new arrow.DateDay(), packing: 4 },
    parquet: inParquet({ type: 'INT32', converted_type: 'DATE' }),
    js: 'date',
  },
  // Microseconds since midnight.
  TIME: {
    ids: [16, 'time', 1083],
    spellings: 'TIME',
    family: 'time',
    physical: Physical.I64,
    widensTo: [],
    equalityKey: null,
    print: formatTime,
    parse: TextSyntax.Time,
    arrow: { type: (arrow) => new arrow.TimeMicrosecond(), packing: 8 },
    parquet: inParquet({ type: 'INT64', logical_type: { type: 'TIME', isAdjustedToUTC: false, unit: 'MICROS' } }),
    js: 'text',
  },
  // A time of day and an offset. Neither Arrow nor Parquet has a place for the offset, so it leaves as text.
  TIMETZ: {
    ids: [34, 'timetz', 1266],
    spellings: 'TIMETZ',
    text: () => 'TIME WITH TIME ZONE',
    family: 'zonedTime',
    physical: Physical.I64,
    widensTo: [],
    equalityKey: null,
    print: formatZonedTime,
    parse: parseZonedTime,
    arrow: { type: (arrow) => new arrow.Utf8(), packing: 'text' },
    parquet: inParquet(PARQUET_TEXT, 'text'),
    js: 'text',
  },
  TIMESTAMP: {
    ...MOMENT,
    ids: [19, 'timestamp', 1114],
    spellings: 'TIMESTAMP DATETIME TIMESTAMP_US',
    widensTo: ['TIMESTAMPTZ'],
    print: (value: bigint) => formatTimestamp(value, ''),
    parse: TextSyntax.Timestamp,
    arrow: { type: (arrow) => new arrow.TimestampMicrosecond(), packing: 8 },
    parquet: inParquet(timestampInParquet('MICROS')),
  },
  // An instant. A function of a TIMESTAMP takes its local time in the session's zone.
  TIMESTAMPTZ: {
    ...MOMENT,
    ids: [32, 'timestamptz', 1184],
    spellings: 'TIMESTAMPTZ',
    isZoned: true,
    text: () => 'TIMESTAMP WITH TIME ZONE',
    widensTo: ['TIMESTAMP'],
    print: formatInstant,
    parse: TextSyntax.TimestampTz,
    arrow: { type: (arrow) => new arrow.TimestampMicrosecond('UTC'), packing: 8 },
    parquet: inParquet(timestampInParquet('MICROS', true)),
  },
  TIMESTAMP_S: {
    ...coarseTimestamp(0),
    ids: [17],
    spellings: 'TIMESTAMP_S',
    widensTo: ['TIMESTAMP', 'TIMESTAMPTZ'],
    arrow: { type: (arrow) => new arrow.TimestampSecond(), packing: 8 },
  },
  TIMESTAMP_MS: {
    ...coarseTimestamp(3),
    ids: [18],
    spellings: 'TIMESTAMP_MS',
    widensTo: ['TIMESTAMP', 'TIMESTAMPTZ'],
    arrow: { type: (arrow) => new arrow.TimestampMillisecond(), packing: 8 },
  },
  // Nanoseconds since 1970, which reach from 1677 to 2262.
  TIMESTAMP_NS: {
    ...MOMENT,
    ids: [20],
    spellings: 'TIMESTAMP_NS',
    family: 'rescaledTimestamp',
    fractionDigits: 9,
    widensTo: ['TIMESTAMP', 'TIMESTAMPTZ'],
    print: formatNanoseconds,
    parse: TextSyntax.TimestampNs,
    arrow: { type: (arrow) => new arrow.TimestampNanosecond(), packing: 8 },
    parquet: inParquet(timestampInParquet('NANOS')),
  },
  // See interval.ts. Two are equal when their lengths are, as 1 day and 24 hours.
  INTERVAL: {
    ids: [27, 'interval', 1186],
    spellings: 'INTERVAL',
    family: 'interval',
    physical: Physical.Interval,
    widensTo: [],
    equalityKey: lengthOfInterval,
    print: formatInterval,
    parse: parseInterval,
    arrow: { type: (arrow) => new arrow.IntervalMonthDayNano(), packing: 'interval' },
    parquet: () => [
      { element: { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 12, converted_type: 'INTERVAL' }, encode: intervalBytes },
      { element: PARQUET_TEXT, encode: 'text' },
    ],
    js: 'text',
  },
  // The position of a label. The parser has a rule for it.
  ENUM: {
    ids: [104],
    spellings: '',
    text: enumText,
    family: 'enum',
    physical: Physical.I32,
    widensTo: ['VARCHAR'],
    equalityKey: null,
    print: (code: number, { labels = [] }) => labels[code],
    parse: codeOf,
    arrow: { type: (arrow) => new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32(), null, true), packing: 4 },
    parquet: inParquet(PARQUET_TEXT, 'text'),
    js: 'text',
  },
  UUID: {
    ids: [54, 'uuid', 2950],
    spellings: 'UUID GUID',
    family: 'uuid',
    physical: Physical.I128,
    widensTo: ['VARCHAR'],
    equalityKey: null,
    print: formatUuid,
    parse: parseUuid,
    arrow: { type: (arrow) => new arrow.Utf8(), packing: 'text' },
    parquet: inParquet({ type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, logical_type: { type: 'UUID' } }, uuidBytes),
    js: 'text',
  },
  LIST,
  // A list of a fixed length.
  ARRAY: {
    ...LIST,
    ids: [108],
    widensTo: ['LIST'],
    arrow: { type: (arrow, { size = 0 }, [element]) => new arrow.FixedSizeList(size, element), packing: 'array' },
  },
  // A list of structs of a key and a value. The keys of one map differ, and none is NULL.
  MAP: {
    ...NESTED,
    ids: [102],
    family: 'map',
    text: mapTypeText,
    print: formatMap,
    arrow: {
      type(arrow, _, [entries]) {
        const [key, value] = entries.type.children;
        return new arrow.Map_(
          new arrow.Field('entries', new arrow.Struct([key.clone({ nullable: false }), value]), false),
        );
      },
      packing: 'list',
    },
  },
  STRUCT,
  // A struct whose fields have no names.
  TUPLE: { ...STRUCT, ids: [110], widensTo: ['STRUCT'], print: formatTuple },
};
