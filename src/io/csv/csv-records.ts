import { CsvCursorLayout, CsvStop, NULL_FIELD_LENGTH, StringViewLayout } from '../../bindings/generated.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { readValue, vectorOf } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { NOT_UTF8, type Place, quoted, type TextFault } from '../text/faults.js';
import {
  countLineBreaks,
  MAX_RECORD_BYTES,
  Records,
  type RecordsRequest,
  type Reject,
  ROW_LIMIT,
} from '../text/records.js';
import { TextWindow } from '../text/text-window.js';
import { type CsvFile, type CsvOptions, quoteOf } from './options.js';

export type CsvWindow = TextWindow<typeof CsvCursorLayout>;

/** Where the table is in a file, and how its records are written. */
export interface Layout {
  readonly delimiter: string;
  readonly names: readonly string[];
  /** More than the names when every line ends with a separator, and fewer if a later header adds some. */
  readonly fieldCount: number;
  /** The line of each later header, with the number of fields from there on. */
  readonly widenings?: ReadonlyMap<number, number>;
  readonly trimsFields: boolean;
  readonly keepsBlankRows: boolean;
  /** Where the first row starts, in the file's text as UTF-8. */
  readonly offset: number;
  readonly line: number;
  /** What the comments above the table start with. A later line that does so, and does not fit, is one too. */
  readonly commentMark?: string;
  /** The lines that are no part of the table, such as titles and totals. */
  readonly leftOut: ReadonlyMap<number, Reject>;
}

/** A record with another number of fields than the table has. */
export interface RaggedRecord {
  readonly fields: readonly string[];
  readonly text: string;
  readonly fault: TextFault;
}

/** Hears of records in the order of the file. It answers for the ragged ones, which are then no error. */
export interface RecordWatcher {
  onRows(records: CsvRecords, rowCount: number): void;
  onRagged(records: CsvRecords, record: RaggedRecord): void;
}

/** Keeps the views of a wide file's chunk to 2 MiB. */
const MAX_CHUNK_FIELDS = 1 << 17;
/** Columns that lie a power of two apart would compete for the same cache sets. */
const COLUMN_PADDING = 64;

const NO_BYTE = 256;

const QUOTE_ADVICE =
  "Double a quote inside quotes, give escape = '\\' if a backslash stands before it, or quote = '' if no field is quoted";

export function setDialect(window: CsvWindow, delimiter: string, options: CsvOptions): void {
  const byteOf = (character?: string): number => (character ? character.charCodeAt(0) : NO_BYTE);
  window.set({
    delimiter: byteOf(delimiter),
    quote: byteOf(quoteOf(options)),
    escape: byteOf(options.escape || quoteOf(options)),
    comment: byteOf(options.comment),
    unescapesFormulas: !options.keepsApostrophes,
  });
}

/** The rows of a CSV file. */
export class CsvRecords extends Records<typeof CsvCursorLayout> {
  readonly names: readonly string[];
  readonly isEmptyNull: boolean;
  private views: Pointer = 0;
  private stride = 0;
  private lines: Pointer = 0;
  /** The batch's text. It is split into lines only if one is asked for. */
  private batch: { start: Pointer; end: Pointer; firstLine: number; lines?: string[] } = {
    start: 0,
    end: 0,
    firstLine: 0,
  };
  /** The lines to leave out that are still ahead, with the nearest last. */
  private readonly linesAhead: number[];

  constructor(
    file: CsvFile,
    private readonly layout: Layout,
    request: RecordsRequest,
    private readonly watcher?: RecordWatcher,
  ) {
    const { heap, arena } = request;
    const { delimiter, names, fieldCount, keepsBlankRows, trimsFields, line } = layout;
    const { nullTexts = [''], keepsQuoted = false, padsRows = false } = file.options;
    const window = new TextWindow(heap, arena, CsvCursorLayout);
    setDialect(window, delimiter, file.options);
    window.set({ columnCount: names.length, fieldCount, keepsBlankRows, trimsFields, line, keepsQuoted, padsRows });
    window.set({
      nullTexts: vectorOf(new Scratch(heap, arena), VARCHAR, nullTexts).data,
      nullTextCount: nullTexts.length,
    });
    super(file, window, layout, request);
    this.names = names;
    this.isEmptyNull = nullTexts.includes('');
    this.linesAhead = [...layout.leftOut.keys()].sort((left, right) => right - left);
    for (const reject of layout.leftOut.values()) request.onReject?.(reject);
  }

  column(index: number, scratch: Scratch): FlatVector {
    const views = this.views + index * this.stride;
    const validity = this.window.get('hasNulls') && scratch.allocateBitmap(this.rowCount);
    const hasNulls = validity && this.heap.kernels.markNullFields(views, this.rowCount, validity);
    return new FlatVector(VARCHAR, views, hasNulls ? validity : 0);
  }

  adviceForWord({ line }: Place): string {
    const asHeader = line === this.layout.line ? '; if the line is a header, give header = true' : '';
    return `If it stands for NULL, give nullstr${asHeader}`;
  }

  /** The line on which a row starts. */
  lineOf(row: number): number {
    return this.heap.get(this.lines + row * 4);
  }

  /** The row that starts on this line, or -1. */
  rowOn(line: number): number {
    const row = this.rowAt(line);
    return row >= 0 && this.lineOf(row) === line ? row : -1;
  }

  /** The line after all that has been split. */
  get nextLine(): number {
    return this.window.get('line');
  }

  placeOf(row: number, column: number): Place {
    let line = this.lineOf(row);
    for (let before = 0; before < column; before++) line += countLineBreaks(this.field(row, before));
    return { path: this.file.path, line, column: this.layout.names[column] };
  }

  fieldsOf(row: number, count: number = this.names.length): string[] {
    return Array.from({ length: Math.min(count, this.names.length) }, (_, column) => this.field(row, column));
  }

  textOf(row: number): string {
    const { batch } = this;
    batch.lines ??= this.window.text(batch.start, batch.end).split(/\r\n?|\n/);
    const lastLine = this.placeOf(row, this.names.length).line;
    return batch.lines.slice(this.lineOf(row) - batch.firstLine, lastLine + 1 - batch.firstLine).join('\n');
  }

  protected split(scratch: Scratch, maxRows: number): boolean {
    const { window, names } = this;
    const capacity = Math.min(maxRows, Math.ceil(MAX_CHUNK_FIELDS / names.length), window.unreadBytes + 1);
    this.stride = capacity * StringViewLayout.byteLength + COLUMN_PADDING;
    this.views = scratch.allocate(this.stride * names.length);
    this.lines = scratch.allocate(capacity * 4);
    const start = window.get('at');
    const firstLine = window.get('line');
    this.rowCount = this.heap.kernels.splitRecords(window.cursor, capacity, this.views, this.stride, this.lines);
    this.batch = { start, end: window.get('at'), firstLine };
    // The ragged record is read first, since its fields lie after the rows, which may move.
    const ragged = window.get('stop') === CsvStop.Ragged ? this.raggedRecord() : undefined;
    const notUtf8 = this.rowsNotUtf8();
    if (this.fault) return false;
    this.drop([...notUtf8, ...this.rowsLeftOut()]);
    if (this.rowCount > 0) this.watcher?.onRows(this, this.rowCount);
    if (!ragged) return this.checkStop();
    const { leftOut, commentMark, widenings } = this.layout;
    const { line } = ragged.fault.place;
    if (widenings?.has(line)) window.set({ fieldCount: widenings.get(line) });
    if (leftOut.has(line) || (commentMark && ragged.text.startsWith(commentMark))) return false;
    if (this.watcher) this.watcher.onRagged(this, ragged);
    else this.reject(ragged.fault, () => ragged.text);
    return false;
  }

  private field(row: number, column: number): string {
    const views = this.views + column * this.stride;
    if (this.heap.get(views + row * StringViewLayout.byteLength) === NULL_FIELD_LENGTH) return '';
    return String(readValue(this.heap, new FlatVector(VARCHAR, views, 0), row));
  }

  /** The last row that starts on this line or before it, or -1. */
  private rowAt(line: number): number {
    return this.heap.u32
      .subarray(this.lines >>> 2, (this.lines >>> 2) + this.rowCount)
      .findLastIndex((own) => own <= line);
  }

  private rowsLeftOut(): number[] {
    const { linesAhead, nextLine } = this;
    const rows: number[] = [];
    while (linesAhead[linesAhead.length - 1] < nextLine) {
      const row = this.rowOn(linesAhead.pop() as number);
      if (row >= 0) rows.push(row);
    }
    return rows;
  }

  private rowsNotUtf8(): number[] {
    const { window } = this;
    const rows: number[] = [];
    let { start, firstLine: line } = this.batch;
    for (let invalid = window.firstInvalidByte(start); invalid; invalid = window.firstInvalidByte(start)) {
      line += countLineBreaks(window.text(start, invalid));
      start = invalid + 1;
      const row = this.rowAt(line);
      if (rows.at(-1) === row) continue;
      const isInRow = row >= 0 && this.placeOf(row, this.names.length).line >= line;
      // A bad byte that is in no row is passed over, or has a fault of its own.
      if (!isInRow && this.file.options.ignoresErrors) continue;
      const column = isInRow ? this.fieldsOf(row).findIndex((field) => field.includes('\ufffd')) : -1;
      const value = column < 0 ? window.excerpt(invalid) : this.field(row, column);
      const place = { path: this.file.path, line, column: this.names[column] };
      this.reject({ code: 'IO', place, problem: `${quoted(value)} ${NOT_UTF8}` }, () => this.textOf(row));
      if (this.fault) break;
      rows.push(row);
    }
    return rows;
  }

  /** Closes the gaps that these rows leave. */
  private drop(rows: readonly number[]): void {
    const { heap, names } = this;
    const dropped = [...new Set(rows)].sort((left, right) => left - right);
    for (const [before, row] of dropped.entries()) {
      const count = (dropped[before + 1] ?? this.rowCount) - row - 1;
      const move = (array: Pointer, width: number): void =>
        heap.copy(array + (row - before) * width, array + (row + 1) * width, count * width);
      move(this.lines, 4);
      for (const column of names.keys()) move(this.views + column * this.stride, StringViewLayout.byteLength);
    }
    this.rowCount -= dropped.length;
  }

  private checkStop(): boolean {
    const { window } = this;
    const stop = window.get('stop');
    if (stop === CsvStop.Full) return false;
    if (stop === CsvStop.TextAfterQuote) return this.rejectQuote('IO', 'has text after its closing quote');
    if (stop === CsvStop.OpenQuote && window.get('isLast')) return this.rejectQuote('IO', 'has no closing quote');
    if (window.unreadBytes <= MAX_RECORD_BYTES) return true;
    if (stop === CsvStop.OpenQuote) return this.rejectQuote('LIMIT', `has no closing quote within ${ROW_LIMIT}`);
    const place = { path: this.file.path, line: this.nextLine };
    this.fault ??= { code: 'LIMIT', place, problem: `the line is over ${ROW_LIMIT}` };
    return false;
  }

  /** Where the record ends is not known, so only its first line is left out. Returns whether that needs more bytes. */
  private rejectQuote(code: 'IO' | 'LIMIT', what: string): boolean {
    const { window } = this;
    const place = { path: this.file.path, line: window.get('stopLine'), column: this.names[window.get('stopField')] };
    const fault = {
      code,
      place,
      problem: `${quoted(window.excerpt(window.get('stopAt')))} ${what}`,
      advice: QUOTE_ADVICE,
    };
    return this.rejectLine(fault);
  }

  private raggedRecord(): RaggedRecord {
    const { window } = this;
    const { names, delimiter } = this.layout;
    const fieldCount = window.get('fieldCount');
    const found = window.get('stopField');
    const fields = this.fieldsOf(this.rowCount, found);
    const text = window.text(window.get('stopAt'), window.get('at')).replace(/[\r\n]+$/, '');
    const place = { path: this.file.path, line: window.get('stopLine'), column: names[found] };
    const expected = found === fieldCount ? names.length : fieldCount;
    const problem = `expected ${expected} fields separated by ${quoted(delimiter)} but found ${found} in ${quoted(text)}`;
    const padding = found < fieldCount ? ' null_padding = true, or' : '';
    const advice =
      fields[0] === names[0]
        ? 'It is a second header, with other columns. Give skip to read the table below it, or split the file'
        : `Mend the row, or give ignore_errors = true to leave it out, or${padding} delim, quote or skip if the file was misjudged`;
    return { fields, text, fault: { code: 'IO', place, problem, advice } };
  }
}
