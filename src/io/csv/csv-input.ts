import type { Column } from '../../types/sql-type.js';
import { isPlainText } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { FileInput, FileRequest } from '../files/file-input.js';
import {
  type Conventions,
  columnsOf,
  conventionsOf,
  hasOnlyPlaceholders,
  type SurveyedColumn,
} from '../text/column-types.js';
import { isFault, orThrow, type TextFault } from '../text/faults.js';
import { declaredColumns } from '../text/text-options.js';
import { TextReader } from '../text/text-reader.js';
import { CsvRecords, type RecordWatcher } from './csv-records.js';
import { EndCheck } from './end-check.js';
import { detectLayout } from './layout.js';
import { withoutMargins } from './margins.js';
import { type CsvFile, readCsvOptions } from './options.js';
import { withQuoting } from './quoting.js';
import { readSample, type Sample } from './sample.js';
import type { Table } from './table.js';
import { hasOddEnds, surveyTable } from './table-survey.js';
import { withWidening } from './widening.js';

interface CsvInput extends FileInput {
  readonly table: Table;
  readonly declared?: readonly Column[];
}

function inputOf(
  table: Table,
  declared: readonly Column[] | undefined,
  columns: readonly SurveyedColumn[],
  filled?: ReadonlySet<string>,
): CsvInput {
  const { file, layout, survey, checkEnd } = table;
  const { targets } = layout;
  // Declared columns keep their own order, whatever that of the fields.
  const fields =
    declared && targets ? declared.map((column) => targets.indexOf(column)) : withoutMargins(table, columns, filled);
  return {
    table,
    declared,
    columns: fields.map((field) => columns[field]),
    estimatedRows: survey.rowCount ?? layout.estimatedRows,
    open: (read) => {
      const readerOf = (watcher?: RecordWatcher): TextReader =>
        new TextReader(new CsvRecords(file, layout, read, watcher), columns, {
          ...read,
          columns: read.columns.map((position) => fields[position]),
        });
      return checkEnd ? new EndCheck(readerOf, checkEnd, read.wake) : readerOf();
    },
  };
}

/** Works out how the file is written. It keeps no linear memory and no open file. */
export async function openCsv(request: FileRequest): Promise<FileInput> {
  const { source, textColumns, heap, pacer } = request;
  const given = readCsvOptions(request.options);
  const declared = declaredColumns(given, request.declared);
  const inArena = async <Result>(work: (arena: Pointer) => Promise<Result>): Promise<Result> => {
    const arena = heap.createArena(0);
    try {
      return await work(arena);
    } finally {
      heap.free(arena);
    }
  };
  const read = (file: CsvFile): Promise<Sample> => inArena((arena) => readSample(file, heap, arena, pacer));
  const outcome = await withQuoting(given, async (options, leastWidth = 0) => {
    const file = { path: source.name, source, options, textColumns };
    const layout = await detectLayout(file, declared, read);
    if (isFault(layout)) return layout;
    if (layout.names.length < leastWidth)
      return { code: 'IO', place: { path: file.path, line: layout.line }, problem: 'it has too few columns' };
    const survey = (readsThrough: boolean): Promise<Table | TextFault> =>
      withWidening(file, layout, read, (own) =>
        inArena((arena) => surveyTable(file, own, readsThrough, { heap, arena, pacer, wake: pacer.wake })),
      );
    // Declared columns need only the start of a file, unless its quotes or its ends are in doubt.
    const isOdd = declared && (layout.isBroken || (await hasOddEnds(file, layout)));
    const isEndUnseen = declared && isOdd === undefined;
    if (!isEndUnseen || given.ignoresErrors) return survey(isOdd !== false);
    const start = await survey(false);
    return isFault(start) ? start : { ...start, checkEnd: () => survey(true).then(orThrow) };
  });
  const table = orThrow(outcome);
  return inputOf(table, declared, columnsOf(table.survey));
}

/** Lets the other files settle what one leaves open: how dates and decimals are written, and the type of a column of `NA`. */
export function reconcileCsv(inputs: readonly FileInput[]): readonly FileInput[] {
  if (inputs.length === 1) return inputs;
  const files = inputs as readonly CsvInput[];
  const shared: Conventions = conventionsOf(files.map(({ table }) => table.survey));
  const columns = files.map(({ table }) => columnsOf(table.survey, shared));
  const typed = new Map(
    columns.flat().flatMap((column) => (isPlainText(column.type) ? [] : [[column.name.toLowerCase(), column]])),
  );
  const filled = new Set(columns.flat().flatMap(({ name, isBlank }) => (isBlank ? [] : name)));
  return files.map(({ table, declared }, file) =>
    inputOf(
      table,
      declared,
      columns[file].map((column, index) => {
        const other = hasOnlyPlaceholders(table.survey.findings[index]) && typed.get(column.name.toLowerCase());
        return other ? { ...column, type: other.type } : column;
      }),
      filled,
    ),
  );
}
