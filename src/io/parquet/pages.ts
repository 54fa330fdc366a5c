import type { Encoding, PageHeader, RowGroup } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { checkExpandedSize } from '../../types/limits.js';
import type { StoredFile } from '../../types/platform.js';
import { crc32 } from '../checksums/crc32.js';
import { canExpand, expand } from '../compression/codecs.js';
import { FileWindow, viewOf } from '../files/file-window.js';
import type { Source } from '../files/source.js';
import type { Levels, ParquetColumn } from './columns.js';
import { damagedPage } from './plain-values.js';

/** A header is this short unless it holds the statistics of long strings. */
const USUAL_HEADER_BYTES = 256;
/** The limit of Parquet's C++ reader. */
const MAX_HEADER_BYTES = 2 ** 24;

export interface Page {
  readonly isDictionary: boolean;
  /** Of the dictionary's entries, or of the leaf's. */
  readonly count: number;
  readonly encoding: Encoding;
  /** The last page of a row group has this. */
  readonly rowsOfGroup?: number;
  /** Decompresses it, which is left to the driver so that it counts as a step of the query's work. */
  open(): { readonly repetitions?: Uint8Array; readonly definitions?: Uint8Array; readonly values: Uint8Array };
}

async function readHeader(window: FileWindow, at: number, chunkEnd: number): Promise<[PageHeader, end: number]> {
  const room = Math.min(window.file.size - at, MAX_HEADER_BYTES);
  for (let length = USUAL_HEADER_BYTES; ; length *= 8) {
    const reader = { view: viewOf(await window.read(at, Math.min(length, room), chunkEnd)), offset: 0 };
    try {
      return [parquetHeader(reader), at + reader.offset];
    } catch {
      if (length >= room) throw damagedPage();
    }
  }
}

/** In deflate, two bits can stand for 258 bytes. */
const MAX_GZIP_RATIO = 1032;

/** The platform's gzip is asynchronous, so its work is done before it is asked for. */
async function gunzip(bytes: Uint8Array, size: number): Promise<Uint8Array> {
  checkExpandedSize(size, bytes.length * MAX_GZIP_RATIO);
  const output = new Uint8Array(size);
  let length = 0;
  const stream = new Blob([new Uint8Array(bytes)]).stream().pipeThrough(new DecompressionStream('gzip'));
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    if (length + next.value.length > size) throw damagedPage();
    output.set(next.value, length);
    length += next.value.length;
  }
  return output.subarray(0, length);
}

async function pageOf(header: PageHeader, body: Uint8Array, codec: string, { depth, defined }: Levels): Promise<Page> {
  const { dictionary_page_header: dictionary, data_page_header: first, data_page_header_v2: second } = header;
  const { num_values: count = -1, encoding = 'PLAIN' } = dictionary ?? first ?? second ?? {};
  const levelEncodings = [depth && first?.repetition_level_encoding, defined && first?.definition_level_encoding];
  if (!(count >= 0) || (first && levelEncodings.some((own) => own !== 0 && own !== 'RLE'))) throw damagedPage();
  // The second version keeps its levels outside the compression. The first has them inside, each kind after its length.
  const definitionsStart = second?.repetition_levels_byte_length ?? 0;
  const valuesStart = definitionsStart + (second?.definition_levels_byte_length ?? 0);
  const size = header.uncompressed_page_size - valuesStart;
  const isCompressed = second?.is_compressed !== false && size > 0;
  const isGzipped = isCompressed && codec === 'GZIP';
  const stored = isGzipped ? await gunzip(body.subarray(valuesStart), size) : body.subarray(valuesStart);
  function open(): ReturnType<Page['open']> {
    let values = expand(isCompressed && !isGzipped ? codec : 'UNCOMPRESSED', stored, size);
    function levelsAt(start: number, end: number): Uint8Array {
      if (second) return body.subarray(start, end);
      const levels = values.subarray(4, 4 + viewOf(values).getUint32(0, true));
      values = values.subarray(4 + levels.length);
      return levels;
    }
    if (dictionary) return { values };
    const repetitions = depth > 0 ? levelsAt(0, definitionsStart) : undefined;
    const definitions = defined > 0 ? levelsAt(definitionsStart, valuesStart) : undefined;
    return { repetitions, definitions, values };
  }
  return { isDictionary: dictionary !== undefined, count, encoding, open };
}

/** One leaf's pages in these row groups. Its entries tell where a chunk ends, since old writers understate its size. */
export async function* pagesOf(
  source: Source,
  file: StoredFile,
  column: ParquetColumn,
  groups: readonly RowGroup[],
): AsyncGenerator<Page, void> {
  const { name, element, leaf, depth } = column;
  const window = new FileWindow(file);
  const refuse = (what: string): Error =>
    source.error('UNSUPPORTED', `column "${name}" is ${what}, which is not supported`);
  for (const group of groups) {
    const { meta_data: chunk, file_path, crypto_metadata } = group.columns[leaf] ?? {};
    if (crypto_metadata) throw refuse('encrypted');
    if (file_path) throw refuse('in another file');
    if (
      !chunk ||
      chunk.type !== element.type ||
      !(depth > 0 ? chunk.num_values >= group.num_rows : chunk.num_values === group.num_rows)
    )
      throw new Error('its metadata is damaged');
    if (!canExpand(chunk.codec) && chunk.codec !== 'GZIP') throw refuse(`compressed with ${chunk.codec}`);
    // An offset of 0 stands for none.
    let at = Math.min(Number(chunk.dictionary_page_offset || Infinity), Number(chunk.data_page_offset || Infinity));
    const chunkEnd = at + Number(chunk.total_compressed_size);
    let hasDictionary = false;
    for (let entriesLeft = Number(group.num_rows && chunk.num_values); entriesLeft > 0; ) {
      const [header, bodyStart] = await readHeader(window, at, chunkEnd);
      const body = await window.read(bodyStart, header.compressed_page_size, chunkEnd);
      at = bodyStart + body.length;
      if (header.type === 'INDEX_PAGE') continue;
      if (header.crc !== undefined && header.crc !== crc32(body)) throw new Error('a page does not match its checksum');
      const page = await pageOf(header, body, chunk.codec, column);
      if (page.isDictionary && hasDictionary) throw damagedPage();
      if (page.isDictionary) hasDictionary = true;
      else entriesLeft -= page.count;
      if (entriesLeft < 0 || (page.encoding.endsWith('DICTIONARY') && !hasDictionary)) throw damagedPage();
      yield entriesLeft > 0 ? page : { ...page, rowsOfGroup: Number(group.num_rows) };
    }
  }
}
