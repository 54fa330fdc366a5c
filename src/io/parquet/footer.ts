import type { FileMetaData } from 'hyparquet';
import { parquetMetadata, parquetSchema } from 'hyparquet/src/metadata.js';
import type { StoredFile } from '../../types/platform.js';
import { asciiOf, FileWindow, viewOf } from '../files/file-window.js';
import type { Source } from '../files/source.js';
import { withFields } from '../files/struct-fields.js';
import { columnsOf, type ParquetColumn } from './columns.js';
import { INTERVALS_AS_TEXT } from './interval-text.js';
import { parquetDecoderOf } from './parquet-types.js';
import { FileStatistics } from './statistics.js';

/** The footer's length, and `PAR1`. */
const TAIL_BYTES = 8;
/** Most footers of small files come with the same read as their length. */
const FIRST_READ_BYTES = 2 ** 13;

interface Schema {
  readonly columns: readonly ParquetColumn[];
  /** The columns, and then the fields of their structs. */
  readonly readable: readonly ParquetColumn[];
}

export interface Footer extends Schema {
  readonly byteLength: number;
  readonly metadata: FileMetaData;
  readonly statistics: FileStatistics;
}

let lastSchema: { readonly key: string; readonly schema: Schema } | undefined;

/** The files of a glob mostly have one schema. They then get the same objects, so what follows from those is found once. */
function schemaOf(metadata: FileMetaData, binaryAsString: boolean): Schema {
  const intervals = metadata.key_value_metadata?.find(({ key }) => key === INTERVALS_AS_TEXT)?.value?.split(',');
  const key = JSON.stringify([metadata.schema, binaryAsString, intervals]);
  if (lastSchema?.key === key) return lastSchema.schema;
  const columns = columnsOf(parquetSchema(metadata), (element, leaf) =>
    parquetDecoderOf(element, binaryAsString, intervals?.includes(`${leaf}`)),
  );
  if (columns.length === 0) throw new Error('it has no columns');
  lastSchema = { key, schema: { columns, readable: withFields(columns, ({ parts }) => parts) } };
  return lastSchema.schema;
}

export async function readFooter(source: Source, file: StoredFile, binaryAsString: boolean): Promise<Footer> {
  const window = new FileWindow(file);
  await window.read(Math.max(file.size - FIRST_READ_BYTES, 0), Math.min(file.size, FIRST_READ_BYTES));
  const tail = await window.read(file.size - TAIL_BYTES, TAIL_BYTES);
  const magic = asciiOf(tail.subarray(4));
  if (magic === 'PARE') throw source.error('UNSUPPORTED', 'encrypted Parquet is not supported');
  if (magic !== 'PAR1') throw new Error('it is cut off, or is not Parquet');
  const length = viewOf(tail).getUint32(0, true) + TAIL_BYTES;
  const bytes = new Uint8Array(await window.read(file.size - length, length));
  const metadata = parquetMetadata(bytes.buffer, { geoparquet: false });
  const { columns, readable } = schemaOf(metadata, binaryAsString);
  const rowCount = metadata.row_groups.reduce((rows, { num_rows }) => rows + num_rows, 0n);
  // Some writers leave the total at 0.
  if (
    metadata.row_groups.some(({ num_rows }) => !(num_rows >= 0n && num_rows <= Number.MAX_SAFE_INTEGER)) ||
    (metadata.num_rows && metadata.num_rows !== rowCount)
  )
    throw new Error('its counts of rows disagree');
  return {
    byteLength: length,
    metadata,
    statistics: new FileStatistics(bytes, metadata),
    columns,
    readable,
  };
}
