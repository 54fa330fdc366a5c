import type { StoredFile } from '../../types/platform.js';
import type { FileInput, FileRequest } from '../files/file-input.js';
import { FileOptions } from '../files/file-options.js';
import { matchColumns } from '../files/match-columns.js';
import type { Footer } from './footer.js';
import { footerOf } from './footer-cache.js';
import { summaryOf } from './summary.js';

/** src/operators/parquet/ reads its rows. */
export interface ParquetInput extends FileInput {
  readonly file: StoredFile;
  readonly footer: Footer;
}

/** Reads only the footer. */
export async function openParquet(request: FileRequest): Promise<ParquetInput> {
  const { source, declared, pacer, heap } = request;
  const options = new FileOptions(request.options);
  const binaryAsString = options.flag('binary_as_string');
  options.refuseRest('reading Parquet');
  const file = await source.seekable(pacer);
  const footer = await footerOf(source, file, binaryAsString).catch((cause: unknown) => {
    throw source.blame(cause, 'cannot be read as Parquet');
  });
  const { columns } = footer;
  const targets =
    declared &&
    matchColumns(
      source,
      columns.map(({ name }) => name),
      declared,
    );
  return {
    file,
    footer,
    columns: targets ? columns.map((column, position) => ({ ...column, name: targets[position].name })) : columns,
    readsFields: true,
    isParquet: true,
    estimatedRows: footer.metadata.row_groups.reduce((rows, group) => rows + Number(group.num_rows), 0),
    summaryOf: (column) => summaryOf(footer, column, heap),
    open() {
      throw new Error('a Parquet file was opened as a stream of rows');
    },
  };
}
