import type { FileInput, FileRequest } from '../files/file-input.js';
import { surveyColumns } from './column-types.js';
import { CsvReader } from './csv-reader.js';
import { detectLayout } from './layout.js';
import { readOptions } from './options.js';
import { readSample } from './sample.js';

/** Works out how the file is written. It keeps no linear memory and no open file. */
export async function openCsv(request: FileRequest): Promise<FileInput> {
  const { source, options, declared, textColumns, heap, pacer } = request;
  const file = { path: source.name, source, options: readOptions(options), textColumns };
  const arena = heap.createArena(0);
  try {
    const layout = detectLayout(file, await readSample(file, heap, arena, pacer), declared);
    const { columns, rowCount } = await surveyColumns(file, layout, declared, heap, arena, pacer);
    return {
      columns: columns.map(({ name, type, isBlank }) => ({ name, type, isBlank })),
      estimatedRows: rowCount ?? layout.estimatedRows,
      open: (read) => new CsvReader(file, layout, columns, read),
    };
  } finally {
    heap.free(arena);
  }
}
