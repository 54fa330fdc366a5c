// The parts of apache-arrow's objects that are read. Any copy or version of the package has them, and none is loaded.

import { classOf } from '../js-values.js';

/** The numbers of the format's own type union, and apache-arrow's for a dictionary. */
export const TypeId = {
  Dictionary: -1,
  Null: 1,
  Int: 2,
  Float: 3,
  Binary: 4,
  Utf8: 5,
  Bool: 6,
  Decimal: 7,
  Date: 8,
  Time: 9,
  Timestamp: 10,
  Interval: 11,
  List: 12,
  Struct: 13,
  Union: 14,
  FixedSizeBinary: 15,
  FixedSizeList: 16,
  Map: 17,
  Duration: 18,
  LargeBinary: 19,
  LargeUtf8: 20,
  LargeList: 21,
  RunEndEncoded: 22,
  BinaryView: 23,
  Utf8View: 24,
  ListView: 25,
  LargeListView: 26,
} as const;

export const FloatPrecision = { Half: 0, Single: 1, Double: 2 } as const;
export const TimeUnit = { Second: 0, Millisecond: 1, Microsecond: 2, Nanosecond: 3 } as const;
export const DateUnit = { Day: 0, Millisecond: 1 } as const;

export interface ArrowType {
  readonly typeId: number;
  readonly bitWidth?: number;
  readonly byteWidth?: number;
  readonly isSigned?: boolean;
  /** A decimal's digits, or a `FloatPrecision`. */
  readonly precision?: number;
  readonly scale?: number;
  readonly unit?: number;
  readonly timezone?: string | null;
  readonly indices?: ArrowType;
  readonly dictionary?: ArrowType;
  readonly listSize?: number;
  /** The name of an extension type, which Arrow itself keeps in the metadata of the field. */
  readonly extension?: string;
  readonly children?: readonly ArrowField[] | null;
}

export interface ArrowField {
  /** The format lets a field have no name. */
  readonly name: string | null;
  readonly type: ArrowType;
  readonly metadata?: ReadonlyMap<string, string>;
}

export const EXTENSION_KEY = 'ARROW:extension:name';

export function typeOfField({ type, metadata }: ArrowField): ArrowType {
  const extension = metadata?.get(EXTENSION_KEY);
  return extension ? Object.create(type, { extension: { value: extension } }) : type;
}

/** One piece of a column. Slicing moves the start of its buffers, except for bitmaps, where `offset` applies. */
export interface ArrowData {
  readonly type: ArrowType;
  readonly length: number;
  readonly offset: number;
  readonly nullCount: number;
  readonly nullBitmap?: ArrayBufferView;
  readonly values?: ArrayBufferView;
  readonly valueOffsets?: ArrayBufferView;
  readonly variadicBuffers?: readonly Uint8Array[];
  readonly dictionary?: ArrowVector;
  readonly children?: readonly ArrowData[];
}

export interface ArrowVector {
  readonly type: ArrowType;
  readonly data: readonly ArrowData[];
}

export interface ArrowSchema {
  readonly fields: readonly ArrowField[];
}

export interface ArrowBatch {
  readonly data: { readonly length: number; readonly children: readonly ArrowData[] };
}

export interface ArrowBatches {
  readonly schema: ArrowSchema;
  readonly batches: readonly ArrowBatch[];
}

/** Gives the batches of a Table or a RecordBatch, and nothing for any other value. */
export function arrowBatchesOf(value: unknown): ArrowBatches | undefined {
  const { schema, batches = [value as ArrowBatch] } = (value ?? {}) as Partial<ArrowBatches>;
  if (!schema || !Array.isArray(schema.fields) || !Array.isArray(batches)) return undefined;
  return batches.every((batch) => batch?.data?.children?.length === schema.fields.length)
    ? { schema, batches }
    : undefined;
}

function typeOfTypedArray(array: ArrayBufferView): ArrowType | undefined {
  const kind = classOf(array);
  if (kind === 'Float32Array') return { typeId: TypeId.Float, precision: FloatPrecision.Single };
  if (kind === 'Float64Array') return { typeId: TypeId.Float, precision: FloatPrecision.Double };
  const integer = /(Int|Uint)(\d+)/.exec(kind);
  return integer ? { typeId: TypeId.Int, isSigned: integer[1] === 'Int', bitWidth: Number(integer[2]) } : undefined;
}

/** Takes an Arrow Vector, or a typed array, which is laid out as one. */
export function arrowVectorOf(value: unknown): ArrowVector | undefined {
  if (ArrayBuffer.isView(value)) {
    const type = typeOfTypedArray(value);
    const { length } = value as Uint8Array;
    return type && { type, data: [{ type, length, offset: 0, nullCount: 0, values: value }] };
  }
  const { type, data } = (value ?? {}) as Partial<ArrowVector>;
  return typeof type?.typeId === 'number' && Array.isArray(data) ? { type, data } : undefined;
}
