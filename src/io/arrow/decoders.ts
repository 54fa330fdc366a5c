import {
  BLOB,
  BOOLEAN,
  type DecimalType,
  DOUBLE,
  decimal,
  FLOAT,
  MAX_DECIMAL_PRECISION,
  type SqlType,
  VARCHAR,
  widthOf,
} from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { type ArrowType, FloatPrecision, TypeId } from './arrow-shapes.js';
import type { DataSlice } from './data-slice.js';
import type { Decoder } from './decoder.js';
import { numberTypeOf } from './number-types.js';
import {
  checkText,
  decodeFixedStrings,
  decodePackedStrings,
  decodeStringViews,
  type ViewBuffers,
} from './string-decoders.js';
import { timeDecoderOf } from './time-decoders.js';

function integerDecoder(integer: ArrowType): Decoder | undefined {
  const { bitWidth = 0, isSigned = false } = integer;
  const type = numberTypeOf(integer);
  if (!type) return undefined;
  return {
    type,
    decode: (slice) => slice.resize(slice.copyValues(bitWidth / 8), bitWidth / 8, isSigned, widthOf(type)),
  };
}

/** Makes DECIMALs of the type from 128-bit values, which must have no more digits than it has. */
export function fitDecimals(slice: DataSlice, values: Pointer, type: SqlType): Pointer {
  const { precision } = type as DecimalType;
  const wide = slice.heap.kernels.findWideDecimal(values, slice.validity, slice.count, precision);
  slice.check(wide, `has more than the ${precision} digits of its type`);
  return slice.resize(values, 16, true, widthOf(type));
}

function decodeAsI128(slice: DataSlice, width: number): Pointer {
  const values = slice.copyValues(width);
  if (width <= 16) return slice.resize(values, width, true, 16);
  slice.check(slice.heap.kernels.narrowI256(values, slice.validity, slice.count), 'has more than 38 digits');
  return values;
}

function decimalDecoder({ bitWidth = 128, precision = 0, scale = 0 }: ArrowType): Decoder | undefined {
  const isKnown = [32, 64, 128, 256].includes(bitWidth);
  if (!isKnown || scale < 0 || precision < Math.max(scale, 1) || precision > MAX_DECIMAL_PRECISION) return undefined;
  const type = decimal(precision, scale);
  return { type, decode: (slice) => fitDecimals(slice, decodeAsI128(slice, bitWidth / 8), type) };
}

/** Zeros, enough for values of any width. */
function decodeNulls({ scratch, count }: DataSlice): Pointer {
  return scratch.allocateZeroed(count * 16);
}

function decodeFloats(slice: DataSlice, width: number): Pointer {
  const { kernels } = slice.heap;
  const doubles = slice.scratch.allocate(slice.count * 8);
  (width === 4 ? kernels.widenFloats : kernels.widenHalves)(slice.copyValues(width), slice.count, doubles);
  return doubles;
}

function decodeBooleans(slice: DataSlice): Pointer {
  const values = slice.scratch.allocate(slice.count * 4);
  slice.heap.kernels.unpackBooleans(slice.copyBits(slice.data.values), slice.count, values);
  return values;
}

/** Gives nothing for a type that is not supported. `target` is the type of the column that the values go into. */
export function decoderOf(type: ArrowType, target?: SqlType): Decoder | undefined {
  switch (type.typeId) {
    case TypeId.Null:
      return { type: target ?? VARCHAR, decode: decodeNulls };
    case TypeId.Bool:
      return { type: BOOLEAN, decode: decodeBooleans };
    case TypeId.Int:
      return integerDecoder(type);
    case TypeId.Float:
      if (type.precision === FloatPrecision.Half) return { type: FLOAT, decode: (slice) => decodeFloats(slice, 2) };
      if (type.precision === FloatPrecision.Single) return { type: FLOAT, decode: (slice) => decodeFloats(slice, 4) };
      return type.precision === FloatPrecision.Double
        ? { type: DOUBLE, decode: (slice) => slice.copyValues(8) }
        : undefined;
    case TypeId.Decimal:
      return decimalDecoder(type);
    case TypeId.Binary:
      return { type: BLOB, decode: (slice) => decodePackedStrings(slice, 4) };
    case TypeId.LargeBinary:
      return { type: BLOB, decode: (slice) => decodePackedStrings(slice, 8) };
    case TypeId.FixedSizeBinary:
      return { type: BLOB, decode: (slice) => decodeFixedStrings(slice, type.byteWidth ?? 0) };
    case TypeId.BinaryView:
      return { type: BLOB, decode: decodeStringViews };
    case TypeId.Utf8:
      return { type: VARCHAR, decode: (slice) => checkText(slice, decodePackedStrings(slice, 4)) };
    case TypeId.LargeUtf8:
      return { type: VARCHAR, decode: (slice) => checkText(slice, decodePackedStrings(slice, 8)) };
    case TypeId.Utf8View:
      return { type: VARCHAR, decode: (slice, buffers) => checkText(slice, decodeStringViews(slice, buffers)) };
    default:
      return timeDecoderOf(type, target);
  }
}

/** Data in which every row is NULL may come without its buffers. */
export function decodeValues(decoder: Decoder, slice: DataSlice, viewBuffers: ViewBuffers): Pointer {
  return slice.isAllNull ? decodeNulls(slice) : decoder.decode(slice, viewBuffers);
}
