import { CsvCursorLayout, CsvStop, StringViewLayout } from '../../bindings/generated.js';
import { MAX_COLUMNS } from '../../types/limits.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { readValue } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import type { Pacer } from '../files/pacer.js';
import { faultAt } from '../text/faults.js';
import { PieceReader } from '../text/piece-reader.js';
import { MAX_RECORD_BYTES } from '../text/records.js';
import { TextWindow } from '../text/text-window.js';
import { type CsvWindow, setDialect } from './csv-records.js';
import { type CsvFile, quoteOf } from './options.js';

export interface Position {
  readonly offset: number;
  readonly line: number;
}

export interface SampleRecord {
  readonly fields: readonly string[];
  readonly text: string;
  readonly line: number;
  readonly next: Position;
  readonly isUtf8: boolean;
}

export type Written = Pick<SampleRecord, 'fields' | 'text'>;

/** The first records that are not blank, as one delimiter splits them. */
export interface Split {
  readonly delimiter: string;
  readonly records: readonly SampleRecord[];
  /** The field at which a misplaced quote, the end of the file or the limit on a row ended them early, if one did. */
  readonly brokenField?: number;
}

export interface Sample {
  /** The position after the byte-order mark and the lines that `skip` passes. */
  readonly start: Position;
  readonly hasByteOrderMark: boolean;
  /** The beginning of the line at `start`. */
  readonly firstLine: string;
  readonly splits: readonly Split[];
  /** What the first line starts with, if that could mark a comment. */
  readonly commentMark?: string;
  /** The lines before the first record, if comments are passed over. */
  readonly preamble: readonly string[];
  readonly totalBytes?: number;
}

/** Several times as many as a title has lines. */
const SAMPLE_RECORDS = 48;
/** The first of equally good delimiters wins. A comma is last, since it is the likeliest to be part of a value. */
const DELIMITERS = ['\t', ';', '|', ','];

/** Gives nothing when more of the file is needed. The cursor stays where it was. */
function splitSample(window: CsvWindow, file: CsvFile, delimiter: string, views: Pointer): Split | undefined {
  const { heap } = window;
  const start = { at: window.get('at'), line: window.get('line') };
  const mayGrow = !window.get('isLast') && window.unreadBytes <= MAX_RECORD_BYTES;
  const row = new FlatVector(VARCHAR, views, 0);
  const records: SampleRecord[] = [];
  setDialect(window, delimiter, file.options);
  // No record has 0 fields, so the kernel stops after each.
  window.set({ fieldCount: 0, columnCount: MAX_COLUMNS });
  let stop: number;
  do {
    heap.kernels.splitRecords(window.cursor, 1, views, StringViewLayout.byteLength, 0);
    stop = window.get('stop');
    if (stop !== CsvStop.Ragged) break;
    const at = window.get('stopAt');
    const bytes = window.get('at') - at;
    const length = Math.min(window.get('stopField'), MAX_COLUMNS + 1);
    records.push({
      fields: Array.from({ length }, (_, field) => (field < MAX_COLUMNS ? String(readValue(heap, row, field)) : '')),
      text: window.text(at, at + bytes).replace(/[\r\n]+$/, ''),
      line: window.get('stopLine'),
      next: { offset: window.offset, line: window.get('line') },
      isUtf8: heap.kernels.validUtf8Length(at, bytes) === bytes,
    });
  } while (records.length < SAMPLE_RECORDS);
  window.set(start);
  if (mayGrow && (stop === CsvStop.Starved || stop === CsvStop.OpenQuote)) return undefined;
  const isBroken = stop === CsvStop.OpenQuote || stop === CsvStop.TextAfterQuote;
  return { delimiter, records, brokenField: isBroken ? window.get('stopField') : undefined };
}

/** Reads the start of the file, and splits it by each delimiter that it may have. */
export async function readSample(file: CsvFile, heap: Heap, arena: Pointer, pacer: Pacer): Promise<Sample> {
  const { path, options } = file;
  const window = new TextWindow(heap, arena, CsvCursorLayout);
  const views = heap.allocate(arena, MAX_COLUMNS * StringViewLayout.byteLength);
  const pieces = new PieceReader(file, pacer.wake);
  const readMore = async (): Promise<void> => {
    const wanted = Math.min(window.unreadBytes * 2 + 1, MAX_RECORD_BYTES + 1);
    if (window.unreadBytes >= wanted)
      throw faultAt('LIMIT', { path, line: window.get('line') }, 'the line is too long to skip');
    while (window.unreadBytes < wanted && !window.get('isLast')) {
      await pacer.untilReady(pieces);
      window.append(pieces.take());
    }
  };
  try {
    while (!window.skipByteOrderMark()) await readMore();
    const hasByteOrderMark = window.offset > 0;
    window.set({ line: 1 });
    for (let left = options.skip ?? 0; ; await readMore()) {
      left -= heap.kernels.skipLines(window.cursor, left);
      if (left === 0 || window.get('isLast')) break;
    }
    const start = { offset: window.offset, line: window.get('line') };
    const splitBy = async (delimiter: string): Promise<Split> => {
      for (; ; await readMore()) {
        const split = splitSample(window, file, delimiter, views);
        if (split) return split;
      }
    };
    const delimiters = options.delimiter ? [options.delimiter] : DELIMITERS.filter((one) => one !== quoteOf(options));
    const splits: Split[] = [];
    for (const delimiter of delimiters) splits.push(await splitBy(delimiter));
    const firstLine = window.excerpt(window.get('at'));
    // A space is tried as the delimiter only between quoted names, as R writes them. Only there is it sure to be no
    // part of a value.
    if (!options.delimiter && /^"[^"]*" "/.test(firstLine)) splits.unshift(await splitBy(' '));
    const above = Math.min(...splits.map(({ records }) => records[0]?.line ?? Infinity)) - start.line;
    const hasPreamble = options.comment && above < Infinity;
    return {
      start,
      hasByteOrderMark,
      firstLine,
      splits,
      commentMark: /^(#|%|\/\/|--(?= )|;(?= ))/.exec(firstLine)?.[0],
      preamble: hasPreamble ? window.text(window.get('at'), window.get('end')).split(/\r\n?|\n/, above) : [],
      totalBytes: pieces.totalBytes,
    };
  } finally {
    pieces.close();
  }
}
