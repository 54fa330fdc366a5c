import type { ColumnMetaData } from 'hyparquet';
import { readBloomFilter, sbbfContains } from 'hyparquet/src/bloom.js';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import type { StoredFile } from '../../types/platform.js';
import { hasNanoseconds, isDecimal, isFloating, isString, isUuid } from '../../types/sql-type.js';
import { uuidBytes } from '../../types/uuid.js';
import type { Value } from '../../types/value.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readBytes, vectorOf } from '../../wasm/values.js';
import { viewOf } from '../files/file-window.js';
import type { ParquetColumn } from './columns.js';
import { unlessDamaged } from './page-index.js';
import { annotationOf } from './parquet-types.js';
import { copyIn } from './statistics.js';
import { fixedBytesOf } from './stored-slice.js';

function littleEndian(value: bigint, width: number): Uint8Array {
  return Uint8Array.from({ length: width }, (_, byte) => Number(BigInt.asUintN(8, value >> BigInt(8 * byte))));
}

/**
 * The bytes that stand for the value in the leaf. Gives nothing if other bytes could too. For a value that the leaf
 * cannot hold, any bytes will do.
 */
function storedBytesOf({ element, type }: ParquetColumn, value: Value, scratch: Scratch): Uint8Array | undefined {
  const width = fixedBytesOf(element);
  const annotation = annotationOf(element);
  if (isString(type)) return readBytes(scratch.heap, vectorOf(scratch, type, [value]).data);
  if (typeof value !== 'number' && typeof value !== 'bigint') return undefined;
  if (isFloating(type)) {
    // Zeros and NaNs are equal in several spellings.
    if (!value || width < 4) return undefined;
    return new Uint8Array((width === 4 ? Float32Array : Float64Array).of(Number(value)).buffer);
  }
  if (isUuid(type)) return uuidBytes(BigInt(value));
  if (isDecimal(type) && element.type === 'FIXED_LEN_BYTE_ARRAY') return littleEndian(BigInt(value), width).reverse();
  const isCut = annotation.endsWith('_NANOS') && !hasNanoseconds(type);
  if ((element.type !== 'INT32' && element.type !== 'INT64') || isCut) return undefined;
  return littleEndian(BigInt(value) / (annotation.endsWith('_MILLIS') ? 1000n : 1n), width);
}

/** What a Bloom filter of the leaf is asked about these values, if it can be asked about all. */
export function bloomHashesOf(leaf: ParquetColumn, values: readonly Value[], scratch: Scratch): bigint[] | undefined {
  const hashes: bigint[] = [];
  for (const value of values) {
    if (value === null) continue;
    const bytes = storedBytesOf(leaf, value, scratch);
    if (!bytes) return undefined;
    hashes.push(BigInt.asUintN(64, scratch.heap.kernels.xxhash64(copyIn(bytes, scratch).start, bytes.length, 0, 0)));
  }
  return hashes;
}

/** The header alone is shorter than this. */
const HEADER_BYTES = 32;

/** Whether the chunk may hold a value with one of the hashes. A filter that is longer than `maxBytes` is not read. */
export async function bloomMayHold(
  file: StoredFile,
  { bloom_filter_offset: offset, bloom_filter_length: statedLength }: ColumnMetaData,
  hashes: readonly bigint[],
  maxBytes: number,
): Promise<boolean> {
  const start = Number(offset);
  const room = Math.min(file.size - start, maxBytes);
  if (!(start > 0 && room >= HEADER_BYTES)) return true;
  const length = statedLength ?? lengthInHeader(await file.read(start, start + HEADER_BYTES));
  if (!(Number.isInteger(length) && length > 0 && length <= room)) return true;
  const view = viewOf(await file.read(start, start + length));
  const filter = unlessDamaged(() => readBloomFilter({ view, offset: 0 }));
  return !filter || hashes.some((hash) => sbbfContains(filter.blocks, hash));
}

/** Older writers leave the length out of the footer. */
function lengthInHeader(bytes: Uint8Array): number {
  const reader = { view: viewOf(bytes), offset: 0 };
  return Number(unlessDamaged(() => deserializeTCompactProtocol(reader).field_1)) + reader.offset;
}
