import type { FileMetaData, RowGroup } from 'hyparquet';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import { StringViewLayout } from '../../bindings/generated.js';
import { MorselError } from '../../types/errors.js';
import { BLOB, isDecimal, isFloating, isInterval, isString, isText } from '../../types/sql-type.js';
import { blobOfBytes, type Value } from '../../types/value.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue, writeBytes } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { ordinalOfFirst } from '../../wasm/vector-operations.js';
import type { Span } from '../compression/expander.js';
import { viewOf } from '../files/file-window.js';
import type { ParquetColumn } from './columns.js';
import { valueReader } from './encodings.js';
import { leafDecoder } from './leaf-decoder.js';
import { annotationOf } from './parquet-types.js';
import { damagedPage } from './reading.js';
import { fixedBytesOf } from './stored-slice.js';

/** What is known of one column in a row group or a page. */
export interface Statistics {
  readonly rowCount: bigint;
  /** The bounds are as `inByteOrder` gives them. */
  readonly min?: Value;
  readonly max?: Value;
  /** The ordinals of the bounds. */
  readonly low?: bigint;
  readonly high?: bigint;
  /** Whether the writer has said that a bound is no value of the column. */
  readonly isLoose?: boolean;
  readonly nullCount?: bigint;
  readonly nanCount?: bigint;
  readonly distinctCount?: bigint;
}

/**
 * hyparquet's own statistics round decimals and cut times, so the statistics are taken from the Thrift fields, by
 * number.
 */
export interface RawStatistics {
  /** The old maximum and minimum, which were always compared as signed. */
  readonly field_1?: Uint8Array;
  readonly field_2?: Uint8Array;
  /** The counts of NULLs and of distinct values. */
  readonly field_3?: bigint;
  readonly field_4?: bigint;
  /** The maximum and minimum. */
  readonly field_5?: Uint8Array;
  readonly field_6?: Uint8Array;
  /** Whether each of those is exact. */
  readonly field_7?: boolean;
  readonly field_8?: boolean;
  /** The count of NaNs. */
  readonly field_9?: bigint;
}

interface RawFooter {
  /** Row groups, their column chunks, the metadata of each and its statistics. */
  readonly field_4: { field_1: { field_3?: { field_12?: RawStatistics } }[] }[];
  /** The order of each column's bounds: that of its type, IEEE 754's total order, or one that is not known here. */
  readonly field_7?: { field_1?: object; field_2?: object }[];
}

/** These writers compared the bytes of decimals as signed. */
const MISORDERS_DECIMALS = /^parquet-cpp(-arrow version [0-3]\.| version)/;
/** This writer makes a dictionary for a categorical column, and bounds it in the order of the categories. */
const MISORDERS_DICTIONARIES = /^fastparquet/;

/** Makes strings compare by their bytes, as Parquet orders them. */
export function inByteOrder({ type }: ParquetColumn, value: Value): Value {
  return isText(type) && typeof value === 'string' ? blobOfBytes(new TextEncoder().encode(value)) : value;
}

/** Gives false if either side is NaN or is not known. */
export function isBelow(low: Value | undefined, high: Value | undefined, orEqual: boolean): boolean {
  if (low === undefined || low === null || high === undefined || high === null) return false;
  return orEqual ? low <= high : low < high;
}

export function copyIn(bytes: Uint8Array, scratch: Scratch): Span {
  const start = scratch.allocate(bytes.length);
  scratch.heap.u8.set(bytes, start);
  return { start, length: bytes.length };
}

/** A bound is one plain value, but a byte array lacks its length. A text may have been cut within a character. */
function decodeBound(column: ParquetColumn, bytes: Uint8Array, scratch: Scratch): FlatVector {
  const { element, type } = column;
  const width = element.type === 'BOOLEAN' ? 1 : fixedBytesOf(element);
  const decode = leafDecoder(column, damagedPage);
  if (width > 0) {
    if (bytes.length !== width) throw damagedPage();
    return decode(valueReader(element, 'PLAIN', copyIn(bytes, scratch), 1, scratch)(1, scratch), 1, scratch);
  }
  const values = scratch.allocate(StringViewLayout.byteLength);
  writeBytes(scratch, values, bytes);
  return isString(type) ? new FlatVector(BLOB, values, 0) : decode({ values }, 1, scratch);
}

/** The value is NaN for bytes that are no value of the column. */
function boundOf(column: ParquetColumn, bytes: unknown, scratch: Scratch): { value?: Value; ordinal?: bigint } {
  if (!(bytes instanceof Uint8Array)) return {};
  try {
    const vector = decodeBound(column, bytes, scratch);
    const value = readValue(scratch.heap, vector, 0);
    return {
      value: isText(vector.type) ? inByteOrder(column, value) : value,
      ordinal: ordinalOfFirst(vector, scratch.heap),
    };
  } catch (error) {
    if (error instanceof MorselError && error.code === 'OUT_OF_MEMORY') throw error;
    return { value: NaN };
  }
}

/** Whether the writer chose the column's bounds in the order that SQL compares its values in. */
function hasUsableOrder(metadata: FileMetaData, raw: RawFooter, { element, type, leaf }: ParquetColumn): boolean {
  const { created_by: writer = '', row_groups: groups } = metadata;
  const hasDictionary = ({ columns }: RowGroup): boolean =>
    columns[leaf]?.meta_data?.encodings?.some((encoding) => encoding?.endsWith('DICTIONARY')) ?? false;
  if (element.type === 'INT96' || isInterval(type)) return false;
  if (isDecimal(type) && MISORDERS_DECIMALS.test(writer)) return false;
  if (MISORDERS_DICTIONARIES.test(writer) && groups.some(hasDictionary)) return false;
  const order = raw.field_7?.[leaf];
  return !order || order.field_1 !== undefined || (order.field_2 !== undefined && isFloating(type));
}

function boundsOf(column: ParquetColumn, raw: RawStatistics, scratch: Scratch): Partial<Statistics> {
  const { element } = column;
  const isSigned = !element.type?.endsWith('BYTE_ARRAY') && !annotationOf(element).startsWith('UINT');
  scratch.reset();
  const min = boundOf(column, raw.field_6 ?? (isSigned ? raw.field_2 : undefined), scratch);
  const max = boundOf(column, raw.field_5 ?? (isSigned ? raw.field_1 : undefined), scratch);
  // A writer that let a NaN into one bound compared with it, which spoils the other too.
  if (Number.isNaN(min.value) || Number.isNaN(max.value)) return {};
  const isLoose = raw.field_7 === false || raw.field_8 === false;
  return { min: min.value, max: max.value, low: min.ordinal, high: max.ordinal, isLoose };
}

function canBeTrue({ defined }: ParquetColumn, statistics: Statistics): boolean {
  const { rowCount, min, max, nullCount = 0n, nanCount = 0n } = statistics;
  if (typeof nullCount !== 'bigint' || typeof nanCount !== 'bigint') return false;
  if (nullCount < 0n || nanCount < 0n || nullCount + nanCount > rowCount) return false;
  if (nullCount > 0n && defined === 0) return false;
  if (nullCount > 0n && nullCount === rowCount && (min ?? max) !== undefined) return false;
  return !isBelow(max, min, false);
}

/** A file's statistics, which are decoded for a leaf when they are first asked for. The leaf must lie in no list. */
export class FileStatistics {
  private parsed?: RawFooter;
  /** A leaf has nothing here if what the file says of it cannot be true. */
  private readonly byLeaf = new Map<number, readonly Statistics[] | undefined>();

  constructor(
    private readonly footerBytes: Uint8Array,
    private readonly metadata: FileMetaData,
  ) {}

  /** The statistics of each row group. */
  ofGroups(column: ParquetColumn, scratch: Scratch): readonly Statistics[] | undefined {
    const { byLeaf } = this;
    const { leaf } = column;
    if (!byLeaf.has(leaf)) {
      const raws = this.raw.field_4.map((group) => group.field_1[leaf]?.field_3?.field_12 ?? {});
      const rowCounts = this.metadata.row_groups.map(({ num_rows }) => num_rows);
      byLeaf.set(leaf, this.decode(column, raws, rowCounts, scratch));
    }
    return byLeaf.get(leaf);
  }

  /** The statistics of each page of a column chunk. */
  ofPages(
    column: ParquetColumn,
    raws: readonly RawStatistics[],
    rowCounts: readonly bigint[],
    scratch: Scratch,
  ): Statistics[] | undefined {
    return this.ofGroups(column, scratch) && this.decode(column, raws, rowCounts, scratch);
  }

  /**
   * If one bound cannot be true, all are dropped, since the same mistake may have left the others wrong but plausible.
   */
  private decode(
    column: ParquetColumn,
    raws: readonly RawStatistics[],
    rowCounts: readonly bigint[],
    scratch: Scratch,
  ): Statistics[] | undefined {
    const hasBounds = hasUsableOrder(this.metadata, this.raw, column);
    const all = raws.map((raw, at) => ({
      ...(hasBounds && boundsOf(column, raw, scratch)),
      rowCount: rowCounts[at],
      nullCount: raw.field_3,
      distinctCount: raw.field_4,
      nanCount: raw.field_9,
    }));
    return all.every((statistics) => canBeTrue(column, statistics)) ? all : undefined;
  }

  private get raw(): RawFooter {
    this.parsed ??= deserializeTCompactProtocol({ view: viewOf(this.footerBytes), offset: 0 }) as unknown as RawFooter;
    return this.parsed;
  }
}
