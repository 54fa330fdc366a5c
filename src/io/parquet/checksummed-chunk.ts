import { parquetHeader } from 'hyparquet/src/column.js';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writeColumn } from 'hyparquet-writer/src/column.js';
import { writePageHeader } from 'hyparquet-writer/src/datapage.js';
import type { Heap } from '../../wasm/heap.js';
import { Expander, withCopy } from '../compression/expander.js';
import { viewOf } from '../files/file-window.js';
import type { ColumnChunk } from './written-columns.js';

/** Writes a column chunk. hyparquet-writer gives pages no checksum, so each is copied behind a header that has one. */
export function writeChecksummedChunk(
  { writer, ...content }: Parameters<typeof writeColumn>[0],
  heap: Heap,
): ColumnChunk {
  const draft = new ByteWriter();
  const { meta_data: drafted } = writeColumn({ writer: draft, ...content }).chunk;
  const pages = draft.getBytes();
  const start = BigInt(writer.offset);
  let dataStart = start;
  for (const reader = { view: viewOf(pages), offset: 0 }; reader.offset < pages.length; ) {
    const header = parquetHeader(reader);
    const body = pages.subarray(reader.offset, reader.offset + header.compressed_page_size);
    reader.offset += body.length;
    const crc = withCopy(heap, body, (copy, { owner }) => new Expander(heap, owner).crc32(copy));
    writePageHeader(writer, { ...header, crc } as Parameters<typeof writePageHeader>[1]);
    writer.appendBytes(body);
    if (header.type === 'DICTIONARY_PAGE') dataStart = BigInt(writer.offset);
  }
  const size = BigInt(writer.offset) - start;
  return {
    file_offset: start,
    meta_data: drafted && {
      ...drafted,
      dictionary_page_offset: dataStart > start ? start : undefined,
      data_page_offset: dataStart,
      total_compressed_size: size,
      total_uncompressed_size: drafted.total_uncompressed_size + size - drafted.total_compressed_size,
    },
  };
}
