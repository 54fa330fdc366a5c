// A sheet is read as the CSV of its values, so that titles, headers, totals and types follow the same rules.

import type { OptionValue } from '../../sql/ast.js';
import { fileOfContent } from '../../types/memory-file.js';
import { openCsv } from '../csv/csv-input.js';
import type { FileInput, FileRequest } from '../files/file-input.js';
import { FileOptions } from '../files/file-options.js';
import { Source } from '../files/source.js';
import { type Cell, columnNumber, readCells } from './workbook.js';

const RANGE = /^([A-Z]{1,3})?(\d{1,7})?:([A-Z]{1,3})?(\d{1,7})?$/i;
const DIALECT = { delim: ',', quote: '"', escape_formulas: false };
const CSV_OPTIONS = `header skip names column_names columns types dtypes column_types all_varchar nullstr null_padding
  dateformat timestampformat decimal_separator thousands ignore_errors`.split(/\s+/);
const ROWS_PER_STEP = 2048;

function dateText(date: Date): string {
  // A time is stored as a fraction of a day, which the library rounds down.
  const text = new Date(date.getTime() + Number(date.getUTCMilliseconds() % 10 === 9)).toJSON() ?? '';
  const [day, time = ''] = text.replace(/(\.000)?Z$/, '').split('T');
  // A time of day alone lies on the day before the calendar's first.
  return day === '1899-12-30' ? time : time === '00:00:00' ? day : `${day} ${time}`;
}

function fieldOf(cell: Cell): string {
  if (typeof cell === 'string') return /[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  // A fourth decimal shows that the point does not mark thousands.
  if (typeof cell === 'number') return String(cell).replace(/\.\d{3}$/, '$&0');
  return cell instanceof Date ? dateText(cell) : String(cell ?? '');
}

/** Rows above the range become empty lines, so that a line has the number of its row. */
function within(rows: readonly Cell[][], range: string): Cell[][] {
  const [, left = 'A', top = '1', right, bottom] = RANGE.exec(range) ?? [];
  return rows
    .slice(0, bottom ? Number(bottom) : undefined)
    .map((row, index) =>
      index + 1 < Number(top) ? [] : row.slice(columnNumber(left) - 1, right ? columnNumber(right) : undefined),
    );
}

/** A table need not start in the first column. */
function withoutMargin(rows: readonly Cell[][]): Cell[][] {
  const starts = rows.map((row) => row.findIndex((cell) => cell !== null));
  const margin = starts.reduce((least, start) => (start < 0 ? least : Math.min(least, start)), Infinity);
  return rows.map((row, index) => (starts[index] < 0 ? [] : row.slice(margin)));
}

export async function openXlsx(request: FileRequest): Promise<FileInput> {
  const { source, pacer } = request;
  const options = new FileOptions(request.options);
  const sheet = options.take('sheet');
  const range = options.text(['range'], RANGE, "cells such as 'B2:F40'");
  const passed = CSV_OPTIONS.flatMap((name): [string, OptionValue][] => {
    const value = options.take(name);
    return value === undefined ? [] : [[name, value]];
  });
  options.refuseRest('xlsx');
  const file = await source.seekable(pacer);
  const name = sheet === undefined || (typeof sheet === 'number' && sheet >= 1) ? sheet : String(sheet);
  const cells = await readCells(source, await file.read(0, file.size), name);
  const rows = withoutMargin(range ? within(cells, range) : cells);
  // The byte-order mark tells the reader that this comes from a spreadsheet, where a total is no row.
  const parts = ['\ufeff'];
  for (let first = 0; first < rows.length; first += ROWS_PER_STEP) {
    await pacer.untilReady();
    parts.push(
      rows
        .slice(first, first + ROWS_PER_STEP)
        .map((row) => `${row.map(fieldOf).join()}\n`)
        .join(''),
    );
  }
  return openCsv({
    ...request,
    source: new Source(source.name, fileOfContent(new Blob(parts))),
    options: new Map([...Object.entries(DIALECT), ...passed]),
  });
}
