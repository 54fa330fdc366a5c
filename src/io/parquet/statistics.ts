import type { RowGroup } from 'hyparquet';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import { isDecimal, isFloating, isInterval, isText } from '../../types/sql-type.js';
import { blobOfBytes, type Value } from '../../types/value.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import { viewOf } from '../files/file-window.js';
import type { ParquetColumn } from './columns.js';
import type { Footer } from './footer.js';
import { annotationOf } from './parquet-types.js';
import { damagedPage, PlainValues, plainByteArrays } from './plain-values.js';

/** What is known of one column in one row group. Bounds are as `inByteOrder` gives them. */
export interface Statistics {
  readonly min?: Value;
  readonly max?: Value;
  readonly nullCount?: bigint;
  readonly nanCount?: bigint;
}

/** hyparquet's own statistics round decimals and cut times, so these are taken from the Thrift fields, by number. */
interface RawStatistics {
  /** The old maximum and minimum, which were always compared as signed. */
  readonly field_1?: Uint8Array;
  readonly field_2?: Uint8Array;
  /** The count of NULLs. */
  readonly field_3?: bigint;
  /** The maximum and minimum. */
  readonly field_5?: Uint8Array;
  readonly field_6?: Uint8Array;
  /** The count of NaNs. */
  readonly field_9?: bigint;
}

interface RawFooter {
  /** Row groups, their column chunks, the metadata of each and its statistics. */
  readonly field_4: { field_1: { field_3?: { field_12?: RawStatistics } }[] }[];
  /** The order of each column's bounds: that of its type, IEEE 754's total order, or one that is not known here. */
  readonly field_7?: { field_1?: object; field_2?: object }[];
}

/** These compared the bytes of decimals as signed. */
const MISORDERS_DECIMALS = /^parquet-cpp(-arrow version [0-3]\.| version)/;
/** It writes a dictionary for a categorical column, and bounds it in the order of the categories. */
const MISORDERS_DICTIONARIES = /^fastparquet/;

const BOUND_BYTES: Partial<Record<string, number>> = { BOOLEAN: 1, INT32: 4, FLOAT: 4, INT64: 8, DOUBLE: 8 };

/** Makes strings compare by their bytes, as Parquet orders them. */
export function inByteOrder({ type }: ParquetColumn, value: Value): Value {
  return isText(type) && typeof value === 'string' ? blobOfBytes(new TextEncoder().encode(value)) : value;
}

/** Gives false if either side is NaN or is not known. */
export function isBelow(low: Value | undefined, high: Value | undefined, orEqual: boolean): boolean {
  if (low === undefined || low === null || high === undefined || high === null) return false;
  return orEqual ? low <= high : low < high;
}

/** NaN for bytes that are no value of the column. */
function boundOf(column: ParquetColumn, bytes: Uint8Array | undefined, scratch: Scratch): Value | undefined {
  const { element, decoder, type } = column;
  if (!bytes || !decoder) return undefined;
  if (element.type === 'BYTE_ARRAY' && !isDecimal(type)) return blobOfBytes(bytes);
  if (element.type !== 'BYTE_ARRAY' && bytes.length !== (BOUND_BYTES[element.type ?? ''] ?? element.type_length))
    return NaN;
  try {
    const values = new PlainValues(plainByteArrays(element, [bytes]), element, decoder, scratch, damagedPage);
    return inByteOrder(column, readValue(scratch.heap, values.read(1, scratch), 0));
  } catch {
    return NaN;
  }
}

/** Whether the writer chose the column's bounds in the order that SQL compares its values in. */
function hasUsableOrder({ metadata }: Footer, raw: RawFooter, { element, type, leaf }: ParquetColumn): boolean {
  const { created_by: writer = '', row_groups: groups } = metadata;
  const hasDictionary = ({ columns }: RowGroup): boolean =>
    columns[leaf]?.meta_data?.encodings?.some((encoding) => encoding?.endsWith('DICTIONARY')) ?? false;
  if (element.type === 'INT96' || isInterval(type)) return false;
  if (isDecimal(type) && MISORDERS_DECIMALS.test(writer)) return false;
  if (MISORDERS_DICTIONARIES.test(writer) && groups.some(hasDictionary)) return false;
  const order = raw.field_7?.[leaf];
  return !order || order.field_1 !== undefined || (order.field_2 !== undefined && isFloating(type));
}

function boundsOf(column: ParquetColumn, raw: RawStatistics, scratch: Scratch): Statistics {
  const { element } = column;
  const isSigned = !element.type?.endsWith('BYTE_ARRAY') && !annotationOf(element).startsWith('UINT');
  scratch.reset();
  const min = boundOf(column, raw.field_6 ?? (isSigned ? raw.field_2 : undefined), scratch);
  const max = boundOf(column, raw.field_5 ?? (isSigned ? raw.field_1 : undefined), scratch);
  // A writer that let a NaN into one bound compared with it, which spoils the other too.
  return Number.isNaN(min) || Number.isNaN(max) ? {} : { min, max };
}

function canBeTrue({ defined }: ParquetColumn, statistics: Statistics, rowCount: bigint): boolean {
  const { min, max, nullCount = 0n, nanCount = 0n } = statistics;
  if (nullCount < 0n || nanCount < 0n || nullCount + nanCount > rowCount) return false;
  if (nullCount > 0n && defined === 0) return false;
  if (nullCount > 0n && nullCount === rowCount && (min ?? max) !== undefined) return false;
  return !isBelow(max, min, false);
}

/**
 * Gives a function that tells a column's statistics in each row group. If those of one group cannot be true, the column
 * has none at all, since the same mistake may have left the others wrong but plausible.
 */
export function statisticsReader(footer: Footer, scratch: Scratch): (column: ParquetColumn) => Statistics[] {
  const raw = deserializeTCompactProtocol({ view: viewOf(footer.bytes), offset: 0 }) as unknown as RawFooter;
  const groups = footer.metadata.row_groups;
  return (column) => {
    const hasBounds = hasUsableOrder(footer, raw, column);
    const all = groups.map((_, group): Statistics => {
      const own = raw.field_4[group].field_1[column.leaf]?.field_3?.field_12 ?? {};
      return { ...(hasBounds && boundsOf(column, own, scratch)), nullCount: own.field_3, nanCount: own.field_9 };
    });
    return all.every((own, group) => canBeTrue(column, own, groups[group].num_rows)) ? all : all.map(() => ({}));
  };
}
