import type { FileMetaData, SchemaElement, SchemaTree } from 'hyparquet';
import { parquetMetadata, parquetSchema } from 'hyparquet/src/metadata.js';
import type { StoredFile } from '../../types/platform.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { FileColumn } from '../files/file-input.js';
import { asciiOf, FileWindow, viewOf } from '../files/file-window.js';
import type { Source } from '../files/source.js';
import { INTERVALS_AS_TEXT } from './interval-text.js';
import { type ParquetDecoder, parquetDecoderOf } from './parquet-types.js';

/** The footer's length, and `PAR1`. */
const TAIL_BYTES = 8;

export interface ParquetColumn extends FileColumn {
  readonly element: SchemaElement;
  /** The column's position among a row group's column chunks, of which a nested column has several. */
  readonly leaf: number;
  readonly decoder?: ParquetDecoder;
}

export interface Footer {
  readonly bytes: Uint8Array;
  readonly metadata: FileMetaData;
  readonly columns: readonly ParquetColumn[];
}

function leafCountOf({ children, element }: SchemaTree): number {
  return children.reduce((count, child) => count + leafCountOf(child), element.type && !children.length ? 1 : 0);
}

function describe({ type, repetition_type, converted_type, logical_type, precision }: SchemaElement): string {
  const kind = logical_type?.type ?? converted_type;
  if (kind === 'DECIMAL') return `a DECIMAL of ${precision} digits`;
  if (repetition_type === 'REPEATED') return 'a nested LIST';
  return type ? `of type ${type} (${kind})` : `a nested ${kind ?? 'STRUCT'}`;
}

function columnsOf(metadata: FileMetaData, binaryAsString: boolean): ParquetColumn[] {
  const intervals = metadata.key_value_metadata?.find(({ key }) => key === INTERVALS_AS_TEXT)?.value?.split(',');
  let leafCount = 0;
  return parquetSchema(metadata).children.map((tree, position) => {
    const { element } = tree;
    const leaf = leafCount;
    leafCount += leafCountOf(tree);
    const isFlat = tree.children.length === 0 && element.repetition_type !== 'REPEATED';
    const decoder = isFlat ? parquetDecoderOf(element, binaryAsString, intervals?.includes(`${position}`)) : undefined;
    const name = element.name || `column${position}`;
    return {
      name,
      element,
      leaf,
      decoder,
      type: decoder?.type ?? VARCHAR,
      isBlank: !decoder || element.logical_type?.type === 'NULL',
      unsupported: decoder ? undefined : describe(element),
    };
  });
}

export async function readFooter(source: Source, file: StoredFile, binaryAsString: boolean): Promise<Footer> {
  const window = new FileWindow(file);
  const tail = await window.read(file.size - TAIL_BYTES, TAIL_BYTES);
  const magic = asciiOf(tail.subarray(4));
  if (magic === 'PARE') throw source.error('UNSUPPORTED', 'encrypted Parquet is not supported');
  if (magic !== 'PAR1') throw new Error('it is cut off, or is not Parquet');
  const length = viewOf(tail).getUint32(0, true) + TAIL_BYTES;
  const bytes = new Uint8Array(await window.read(file.size - length, length));
  const metadata = parquetMetadata(bytes.buffer, { geoparquet: false });
  const columns = columnsOf(metadata, binaryAsString);
  if (columns.length === 0) throw new Error('it has no columns');
  const rowCount = metadata.row_groups.reduce((rows, { num_rows }) => rows + num_rows, 0n);
  // Some writers leave the total at 0.
  if (
    metadata.row_groups.some(({ num_rows }) => num_rows < 0n) ||
    (metadata.num_rows && metadata.num_rows !== rowCount)
  )
    throw new Error('its counts of rows disagree');
  return { bytes, metadata, columns };
}
