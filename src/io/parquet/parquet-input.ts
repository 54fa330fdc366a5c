import type { RowGroup } from 'hyparquet';
import { ColumnReader } from '../column-reader.js';
import type { FileInput, FileRequest } from '../files/file-input.js';
import { FileOptions } from '../files/file-options.js';
import { matchColumns } from '../files/match-columns.js';
import { rowProgress } from '../files/row-progress.js';
import type { ParquetColumn } from './columns.js';
import { readFooter } from './footer.js';
import { groupsToRead } from './groups-to-read.js';
import { leavesOf, NestedCursor } from './nested-cursor.js';
import { PageCursor } from './page-cursor.js';
import { pagesOf } from './pages.js';
import type { ParquetDecoder } from './parquet-types.js';
import { RowCursor } from './row-cursor.js';

function rowsIn(groups: readonly RowGroup[]): number {
  return groups.reduce((rows, group) => rows + Number(group.num_rows), 0);
}

/** Reads only the footer. A scan then fetches the pages of its own columns, in the row groups that it may need. */
export async function openParquet({ source, options: given, declared, pacer }: FileRequest): Promise<FileInput> {
  const options = new FileOptions(given);
  const binaryAsString = options.flag('binary_as_string');
  options.refuseRest('reading Parquet');
  const file = await source.seekable(pacer);
  const footer = await readFooter(source, file, binaryAsString).catch((cause: unknown) => {
    throw source.blame(cause, 'cannot be read as Parquet');
  });
  const names = footer.columns.map(({ name }) => name);
  const targets = declared && matchColumns(source, names, declared);
  return {
    columns: footer.columns.map((column, position) => ({ ...column, name: targets?.[position].name ?? column.name })),
    readsFields: true,
    estimatedRows: rowsIn(footer.metadata.row_groups),
    open(request) {
      const groups = groupsToRead(footer, request);
      function pagesIn(leaf: ParquetColumn): PageCursor {
        return new PageCursor(
          source,
          leaf,
          leaf.decoder as ParquetDecoder,
          pagesOf(source, file, leaf, groups),
          request,
        );
      }
      const cursors = request.columns.map((position) => {
        const column = footer.readable[position];
        if (column.unsupported) throw new Error('a column that is not supported was read');
        if (column.decoder) return pagesIn(column);
        const leaves = leavesOf(column).map((leaf) =>
          leaf.depth > 0 ? new RowCursor(pagesIn(leaf), request) : pagesIn(leaf),
        );
        return new NestedCursor(source, column, leaves);
      });
      return new ColumnReader(cursors, rowsIn(groups), rowProgress(source, rowsIn(groups), request));
    },
  };
}
