import type { RowGroup } from 'hyparquet';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import { isFloating } from '../../types/sql-type.js';
import { blobOfBytes, type Value } from '../../types/value.js';
import type { Limit, ReadRequest, ValueRange } from '../../wasm/chunk-reader.js';
import { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import { viewOf } from '../files/file-window.js';
import type { Footer, ParquetColumn } from './footer.js';
import { annotationOf } from './parquet-types.js';
import { damagedPage, PlainValues, plainByteArrays } from './plain-values.js';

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

/** Row groups, their column chunks, the metadata of each and its statistics. */
interface RawFooter {
  readonly field_4: { field_1: { field_3?: { field_12?: RawStatistics } }[] }[];
}

/** These compared the bytes of decimals as signed. */
const MISORDERS_DECIMALS = /^parquet-cpp(-arrow version [0-3]\.| version)/;

/** Strings are made to compare by their bytes. Undefined where the file's bound cannot be relied on. */
function boundOf(column: ParquetColumn, bytes: Uint8Array | undefined, scratch: Scratch): Value | undefined {
  const { element, decoder, type } = column;
  if (!bytes || !decoder || element.type === 'INT96' || type.name === 'INTERVAL') return undefined;
  if (element.type === 'BYTE_ARRAY' && type.name !== 'DECIMAL') return blobOfBytes(bytes);
  try {
    const values = new PlainValues(plainByteArrays(element, [bytes]), element, decoder, scratch, damagedPage);
    const value = readValue(scratch.heap, values.read(1, scratch), 0);
    return inByteOrder(column, value);
  } catch {
    return undefined;
  }
}

function inByteOrder({ type }: ParquetColumn, value: Value): Value {
  return type.name === 'VARCHAR' && typeof value === 'string' ? blobOfBytes(new TextEncoder().encode(value)) : value;
}

/** False for a NaN on either side. */
function isBelow(low: Value | undefined, high: Value | undefined, orEqual: boolean): boolean {
  if (low === undefined || low === null || high === undefined || high === null) return false;
  return orEqual ? low <= high : low < high;
}

function mayHold(column: ParquetColumn, raw: RawStatistics, ranges: readonly ValueRange[], scratch: Scratch): boolean {
  const { element, type } = column;
  const isSigned = !element.type?.endsWith('BYTE_ARRAY') && !annotationOf(element).startsWith('UINT');
  const min = boundOf(column, raw.field_6 ?? (isSigned ? raw.field_2 : undefined), scratch);
  const max = boundOf(column, raw.field_5 ?? (isSigned ? raw.field_1 : undefined), scratch);
  const comparable = ({ value }: Limit): Value => inByteOrder(column, value);
  return ranges.some(({ lower, upper }) => {
    // NaN sorts above every number, but is left out of the maximum.
    if (isFloating(type) && raw.field_9 !== 0n && upper.every(({ value }) => Number.isNaN(value))) return true;
    return !(
      lower.some((limit) => isBelow(max, comparable(limit), !limit.inclusive)) ||
      upper.some((limit) => isBelow(comparable(limit), min, !limit.inclusive))
    );
  });
}

/** The row groups in which a row may pass all the hints. */
export function groupsToRead(
  { bytes, metadata, columns }: Footer,
  { hints = [], heap, arena }: ReadRequest,
): RowGroup[] {
  if (hints.length === 0) return metadata.row_groups;
  const raw = deserializeTCompactProtocol({ view: viewOf(bytes), offset: 0 }) as unknown as RawFooter;
  const scratch = new Scratch(heap, arena);
  return metadata.row_groups.filter(({ num_rows: rowCount }, group) =>
    hints.every(({ column: position, ranges }) => {
      const column = columns[position];
      const statistics = raw.field_4[group].field_1[column.leaf]?.field_3?.field_12;
      if (!statistics) return true;
      if (ranges === 'null') return statistics.field_3 !== 0n;
      if (statistics.field_3 === rowCount) return false;
      if (column.type.name === 'DECIMAL' && MISORDERS_DECIMALS.test(metadata.created_by ?? '')) return true;
      scratch.reset();
      return mayHold(column, statistics, ranges, scratch);
    }),
  );
}
