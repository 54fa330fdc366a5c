import { CsvCursorLayout, CsvStop, NULL_FIELD_LENGTH, StringViewLayout } from '../../bindings/generated.js';
import type { MorselError } from '../../types/errors.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { readValue, vectorOf } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { faultAt, NOT_UTF8, type Place, quoted } from '../text/faults.js';
import { countLineBreaks, MAX_RECORD_BYTES, Records, type RecordsRequest, ROW_LIMIT } from '../text/records.js';
import { TextWindow } from '../text/text-window.js';
import type { CsvFile, CsvOptions } from './options.js';

export type CsvWindow = TextWindow<typeof CsvCursorLayout>;

/** Where the table is in a file, and how its records are written. */
export interface Layout {
  readonly delimiter: string;
  readonly names: readonly string[];
  /** More than the names when every line ends with a separator. */
  readonly fieldCount: number;
  readonly keepsBlankRows: boolean;
  /** Where the first row starts, in the file's text as UTF-8. */
  readonly offset: number;
  readonly line: number;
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
    quote: byteOf(options.quote),
    escape: byteOf(options.escape || options.quote),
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

  constructor(
    file: CsvFile,
    private readonly layout: Layout,
    { heap, arena, wake }: RecordsRequest,
  ) {
    const { delimiter, names, fieldCount, keepsBlankRows, line } = layout;
    const { nullTexts, keepsQuoted = false, padsRows = false } = file.options;
    const window = new TextWindow(heap, arena, CsvCursorLayout);
    setDialect(window, delimiter, file.options);
    window.set({ columnCount: names.length, fieldCount, keepsBlankRows, line, keepsQuoted, padsRows });
    window.set({
      nullTexts: vectorOf(new Scratch(heap, arena), VARCHAR, nullTexts).data,
      nullTextCount: nullTexts.length,
    });
    super(file, window, layout.offset, wake);
    this.names = names;
    this.isEmptyNull = nullTexts.includes('');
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

  placeOf(row: number, column: number): Place {
    let line = this.heap.get(this.lines + row * 4);
    for (let before = 0; before < column; before++) line += countLineBreaks(this.field(row, before));
    return { path: this.file.path, line, column: this.layout.names[column] };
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
    this.checkEncoding(start, firstLine);
    return this.checkStop();
  }

  private field(row: number, column: number): string {
    const views = this.views + column * this.stride;
    if (this.heap.get(views + row * StringViewLayout.byteLength) === NULL_FIELD_LENGTH) return '';
    return String(readValue(this.heap, new FlatVector(VARCHAR, views, 0), row));
  }

  private checkEncoding(start: Pointer, firstLine: number): void {
    const { window, heap } = this;
    const invalid = window.firstInvalidByte(start);
    if (!invalid) return;
    const line = firstLine + countLineBreaks(window.text(start, invalid));
    let row = this.rowCount - 1;
    while (row >= 0 && heap.get(this.lines + row * 4) > line) row--;
    const column = row < 0 ? -1 : this.layout.names.findIndex((_, index) => this.field(row, index).includes('\ufffd'));
    const value = column < 0 ? window.excerpt(invalid) : this.field(row, column);
    throw faultAt(
      'IO',
      { path: this.file.path, line, column: this.layout.names[column] },
      `${quoted(value)} ${NOT_UTF8}`,
    );
  }

  private checkStop(): boolean {
    const { window } = this;
    const stop = window.get('stop');
    const isLast = window.get('isLast') !== 0;
    if (stop === CsvStop.Full) return false;
    if (stop === CsvStop.Ragged) throw this.raggedFault();
    if (stop === CsvStop.TextAfterQuote) throw this.quoteFault('IO', 'has text after its closing quote');
    if (stop === CsvStop.OpenQuote && isLast) throw this.quoteFault('IO', 'has no closing quote');
    if (window.unreadBytes > MAX_RECORD_BYTES) {
      if (stop === CsvStop.OpenQuote) throw this.quoteFault('LIMIT', `has no closing quote within ${ROW_LIMIT}`);
      throw faultAt('LIMIT', { path: this.file.path, line: window.get('line') }, `the line is over ${ROW_LIMIT}`);
    }
    return true;
  }

  private quoteFault(code: 'IO' | 'LIMIT', problem: string): MorselError {
    const { window } = this;
    const place = {
      path: this.file.path,
      line: window.get('stopLine'),
      column: this.layout.names[window.get('stopField')],
    };
    return faultAt(code, place, `${quoted(window.excerpt(window.get('stopAt')))} ${problem}. ${QUOTE_ADVICE}`);
  }

  private raggedFault(): MorselError {
    const { window } = this;
    const { names, fieldCount, delimiter } = this.layout;
    const found = window.get('stopField');
    const padding = found < fieldCount ? ' null_padding = true, or' : '';
    const expected = found === fieldCount ? names.length : fieldCount;
    return faultAt(
      'IO',
      { path: this.file.path, line: window.get('stopLine'), column: names[found] },
      `expected ${expected} fields separated by ${quoted(delimiter)} but found ${found} in ` +
        `${quoted(window.excerpt(window.get('stopAt')))}. Mend the row, or give${padding} delim, quote or skip if the file was misjudged`,
    );
  }
}
