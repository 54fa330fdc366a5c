import type { FileInput, FileRequest } from '../files/file-input.js';
import { surveyColumns } from '../text/survey-columns.js';
import { declaredColumns } from '../text/text-options.js';
import { TextReader } from '../text/text-reader.js';
import { CsvRecords } from './csv-records.js';
import { detectLayout } from './layout.js';
import { readCsvOptions } from './options.js';
import { readSample } from './sample.js';

/** Dates with points are day-first wherever they are in use. */
const LOCAL_DATES = ['%d.%m.%Y', '%d/%m/%Y', '%m/%d/%Y', '%d-%m-%Y', '%m-%d-%Y'];

/** Works out how the file is written. It keeps no linear memory and no open file. */
export async function openCsv(request: FileRequest): Promise<FileInput> {
  const { source, options, textColumns, heap, pacer } = request;
  const file = { path: source.name, source, options: readCsvOptions(options), textColumns };
  const declared = declaredColumns(file.options, request.declared);
  const arena = heap.createArena(0);
  try {
    const layout = detectLayout(file, await readSample(file, heap, arena, pacer), declared);
    const records = new CsvRecords(file, layout, { heap, arena, wake: pacer.wake });
    const habits = { localDates: LOCAL_DATES, mayHaveCommas: layout.delimiter === ';' };
    const { targets } = layout;
    const { columns, rowCount } = await surveyColumns(file, records, habits, targets, heap, arena, pacer);
    // Declared columns keep their own order, whatever that of the fields.
    const fields = columns.map((_, position) => (declared && targets ? targets.indexOf(declared[position]) : position));
    return {
      columns: fields.map((field) => columns[field]),
      estimatedRows: rowCount ?? layout.estimatedRows,
      open: (read) =>
        new TextReader(new CsvRecords(file, layout, read), columns, {
          ...read,
          columns: read.columns.map((position) => fields[position]),
        }),
    };
  } finally {
    heap.free(arena);
  }
}
