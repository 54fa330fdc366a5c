import { isInterval, isText } from '../../types/sql-type.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';
import type { Blame } from '../arrow/data-slice.js';
import type { ParquetColumn } from './columns.js';
import { type ParquetDecoder, parquetDecoderOf } from './parquet-types.js';
import { fixedBytesOf, StoredSlice, type StoredValues } from './stored-slice.js';

export type LeafDecoder = (stored: StoredValues, count: number, scratch: Scratch) => FlatVector;

/** The decoders are cached, since each row group asks again. */
const decoders = new WeakMap<ParquetColumn, ParquetDecoder>();

/** Makes values of the leaf's SQL type. That type tells which way its byte arrays were taken when the footer was read. */
export function leafDecoder(column: ParquetColumn, blame: Blame): LeafDecoder {
  const { element, type } = column;
  const decoder = decoders.get(column) ?? (parquetDecoderOf(element, isText(type), isInterval(type)) as ParquetDecoder);
  decoders.set(column, decoder);
  const width = fixedBytesOf(element);
  return (stored, count, scratch) =>
    new FlatVector(type, decoder.decode(new StoredSlice(stored, width, count, scratch, blame)), 0);
}
