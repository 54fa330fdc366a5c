import type { TextFault } from '../text/faults.js';
import type { Reject } from '../text/records.js';
import type { CsvRecords, RaggedRecord, RecordWatcher } from './csv-records.js';
import { isSentence, isSureNote, LABEL_COLUMNS, mayBeNote, namesStatistic, namesTotal } from './labels.js';
import { filledOf } from './titles.js';

/** One of the records at the end of a file that look like no row. */
export interface OddRecord {
  readonly line: number;
  readonly fields: readonly string[];
  readonly text: string;
  readonly followsGap: boolean;
  /** It has one if it is ragged. */
  readonly fault?: TextFault;
}

/** What the first rows show of a column. */
export interface ColumnLook {
  isTyped(column: number): boolean;
  /** Whether the field is in quotes that the column's other fields do without, by which a writer says that it is data. */
  isVouchedFor(record: Pick<OddRecord, 'fields' | 'text'>, column: number): boolean;
}

const MAX_FOOTER_RECORDS = 100;

/** A quick test, which errs towards true. */
export function looksOdd(fields: readonly string[]): boolean {
  const filled = filledOf({ fields });
  if (filled.some((field) => namesTotal(field) || namesStatistic(field))) return true;
  return filled.length === 1 && (isSentence(filled[0]) || isSureNote(filled[0]));
}

/** Keeps the odd records that no ordinary row has followed so far. */
export class Footer implements RecordWatcher {
  records: OddRecord[] = [];
  /** The line after the latest record. */
  private nextLine: number;

  constructor(firstLine: number) {
    this.nextLine = firstLine;
  }

  onRows(records: CsvRecords, rowCount: number): void {
    const lineAfter = (row: number): number => records.placeOf(row, records.names.length).line + 1;
    let first = rowCount;
    while (first > Math.max(rowCount - MAX_FOOTER_RECORDS, 0) && looksOdd(records.fieldsOf(first - 1, LABEL_COLUMNS)))
      first--;
    if (first > 0) this.forget(records, this.records.length);
    for (let row = first; row < rowCount; row++) {
      const line = records.lineOf(row);
      const followsGap = line > (row > 0 ? lineAfter(row - 1) : this.nextLine);
      this.add(records, { line, fields: records.fieldsOf(row), text: records.textOf(row), followsGap });
    }
    const isAdjacent = records.nextLine === records.lineOf(rowCount - 1) + 1;
    this.nextLine = isAdjacent ? records.nextLine : lineAfter(rowCount - 1);
  }

  onRagged(records: CsvRecords, record: RaggedRecord): void {
    const { line } = record.fault.place;
    this.add(records, { ...record, line, followsGap: line > this.nextLine });
    this.nextLine = records.nextLine;
  }

  /**
   * The notes among the records, once the file has ended. A ragged record that is none is rejected. With `keepsRows`, what
   * could be loaded as a row is no note.
   */
  notes(records: CsvRecords, look: ColumnLook, keepsRows: boolean): Reject[] {
    let notes: OddRecord[] = [];
    let isApart = false;
    for (const record of this.records) {
      isApart ||= record.followsGap;
      const isLabelled = record.fields.some((field) => namesTotal(field) || namesStatistic(field));
      if (isNote(record, isApart, look, keepsRows)) notes.push(record);
      else if (record.fault || !isLabelled) {
        for (const { fault, text } of [...notes, record]) if (fault) records.reject(fault, () => text);
        [notes, isApart] = [[], false];
      }
      isApart ||= notes.length > 0;
    }
    return notes.map(({ line, text }) => ({ line, text, reason: 'it is a note below the table' }));
  }

  private add(records: CsvRecords, record: OddRecord): void {
    this.forget(records, this.records.push(record) - MAX_FOOTER_RECORDS);
  }

  /** The first records have turned out to be within the table. */
  private forget(records: CsvRecords, count: number): void {
    for (const { fault, text } of this.records.splice(0, count)) if (fault) records.reject(fault, () => text);
  }
}

/** A file that was cut off also ends in a short line, so that needs more than its length to be a note. */
function isNote(record: OddRecord, isApart: boolean, look: ColumnLook, keepsRows: boolean): boolean {
  const filled = filledOf(record);
  const [first = ''] = filled;
  const column = record.fields.findIndex((field) => field.trim() !== '');
  const isMisplaced = look.isTyped(column) && /^[\p{L}©*]/u.test(first);
  if (record.fault) {
    if (namesTotal(first) || isSureNote(first) || (mayBeNote(first) && (isApart || !/^\W?\w+$/.test(first))))
      return true;
    return isSentence(first) ? isApart || isMisplaced : isApart && isMisplaced && filled.length === 1;
  }
  if (filled.length > 1 || (keepsRows && !isMisplaced) || look.isVouchedFor(record, column)) return false;
  return isSureNote(first) || (isMisplaced && namesTotal(first)) || (isSentence(first) && (isApart || isMisplaced));
}
