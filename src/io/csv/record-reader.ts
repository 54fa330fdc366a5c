import type { MorselError } from '../../types/errors.js';
import { VARCHAR } from '../../types/sql-type.js';
import { CsvStop, StringViewLayout } from '../../wasm/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { readValue, vectorOf } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { faultAt, NOT_UTF8, type Place, quoted } from './faults.js';
import { type CsvFile, PieceReader } from './piece-reader.js';
import { TextWindow } from './text-window.js';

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

/** Without a limit, one unclosed quote would pull the rest of the file into memory. */
export const MAX_RECORD_BYTES = 16 << 20;
/** Keeps the views of a wide file's chunk to 2 MiB. */
const MAX_CHUNK_FIELDS = 1 << 17;
/** Columns that lie a power of two apart would compete for the same cache sets. */
const COLUMN_PADDING = 64;

const QUOTE_ADVICE = "Double a quote inside quotes, or give quote = '' if the file does not quote its fields";

/** A file's rows as text, a batch at a time. A batch is valid until the next `read`. */
export class RecordReader {
  readonly pieces: PieceReader;
  isDone = false;
  private readonly window: TextWindow;
  private readonly nullText: Pointer;
  /** No record can be split until the window holds this much. */
  private wantedBytes = 1;
  private views: Pointer = 0;
  private stride = 0;
  private lines: Pointer = 0;
  private rowCount = 0;

  constructor(
    private readonly file: CsvFile,
    private readonly layout: Layout,
    private readonly heap: Heap,
    arena: Pointer,
    wake: () => void,
  ) {
    const { delimiter, names, fieldCount, keepsBlankRows, line } = layout;
    this.nullText = vectorOf(new Scratch(heap, arena), VARCHAR, [file.options.nullText]).data;
    this.window = new TextWindow(heap, arena);
    this.window.setDialect(delimiter, file.options.quote);
    this.window.set({ columnCount: names.length, fieldCount, keepsBlankRows, line });
    this.pieces = new PieceReader(file, wake);
  }

  get isReady(): boolean {
    return !this.needsPiece || this.pieces.isReady;
  }

  private get needsPiece(): boolean {
    return this.window.unreadBytes < this.wantedBytes && !this.window.get('isLast');
  }

  /** Returns the number of rows, which may be 0 before the end. */
  read(scratch: Scratch, maxRows: number): number {
    const { window, layout, heap } = this;
    if (this.needsPiece && this.pieces.isReady) {
      window.append(this.pieces.take());
      const aboveTable = Math.max(layout.offset - window.offset, 0);
      window.set({ at: window.get('at') + Math.min(aboveTable, window.unreadBytes) });
    }
    if (this.needsPiece) return 0;

    const capacity = Math.min(maxRows, Math.ceil(MAX_CHUNK_FIELDS / layout.names.length), window.unreadBytes + 1);
    this.stride = capacity * StringViewLayout.byteLength + COLUMN_PADDING;
    this.views = scratch.allocate(this.stride * layout.names.length);
    this.lines = scratch.allocate(capacity * 4);
    const start = window.get('at');
    const firstLine = window.get('line');
    this.rowCount = heap.kernels.splitRecords(window.cursor, capacity, this.views, this.stride, this.lines);
    this.checkEncoding(start, firstLine);
    this.handleStop();
    return this.rowCount;
  }

  column(index: number, scratch: Scratch): FlatVector {
    const views = this.views + index * this.stride;
    const validity = scratch.allocateBitmap(this.rowCount);
    const hasNulls = this.heap.kernels.markNullFields(views, this.rowCount, this.nullText, validity);
    return new FlatVector(VARCHAR, views, hasNulls ? validity : 0);
  }

  field(row: number, column: number): string {
    return String(readValue(this.heap, new FlatVector(VARCHAR, this.views + column * this.stride, 0), row));
  }

  placeOf(row: number, column: number): Place {
    let line = this.heap.get(this.lines + row * 4);
    for (let before = 0; before < column; before++) line += countLineBreaks(this.field(row, before));
    return { path: this.file.path, line, column: this.layout.names[column] };
  }

  private checkEncoding(start: Pointer, firstLine: number): void {
    const { window, heap } = this;
    const length = window.get('at') - start;
    const validLength = heap.kernels.validUtf8Length(start, length);
    if (validLength === length) return;
    const line = firstLine + countLineBreaks(window.text(start, start + validLength));
    let row = this.rowCount - 1;
    while (row >= 0 && heap.get(this.lines + row * 4) > line) row--;
    const column = row < 0 ? -1 : this.layout.names.findIndex((_, index) => this.field(row, index).includes('\ufffd'));
    const value = column < 0 ? window.excerpt(start + validLength) : this.field(row, column);
    throw faultAt(
      'IO',
      { path: this.file.path, line, column: this.layout.names[column] },
      `${quoted(value)} ${NOT_UTF8}`,
    );
  }

  private handleStop(): void {
    const { window } = this;
    const stop = window.get('stop');
    const isLast = window.get('isLast') !== 0;
    this.wantedBytes = 1;
    if (stop === CsvStop.Full) return;
    if (stop === CsvStop.Ragged) throw this.raggedFault();
    if (stop === CsvStop.TextAfterQuote) throw this.quoteFault('IO', 'has text after its closing quote');
    if (stop === CsvStop.OpenQuote && isLast) throw this.quoteFault('IO', 'has no closing quote');
    if (window.unreadBytes > MAX_RECORD_BYTES) {
      const limit = `the limit of ${MAX_RECORD_BYTES >> 20} MiB for a row`;
      if (stop === CsvStop.OpenQuote) throw this.quoteFault('LIMIT', `has no closing quote within ${limit}`);
      throw faultAt('LIMIT', { path: this.file.path, line: window.get('line') }, `the line is over ${limit}`);
    }
    this.isDone = isLast;
    // An unfinished record is split again from its start. Doubling keeps that linear in its length.
    this.wantedBytes = Math.min(window.unreadBytes * 2, MAX_RECORD_BYTES) + 1;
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
    const expected = found === fieldCount ? names.length : fieldCount;
    return faultAt(
      'IO',
      { path: this.file.path, line: window.get('stopLine'), column: names[found] },
      `expected ${expected} fields separated by ${quoted(delimiter)} but found ${found} in ` +
        `${quoted(window.excerpt(window.get('stopAt')))}. Mend the row, or give delim, quote or skip if the file was misjudged`,
    );
  }
}

function countLineBreaks(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}
