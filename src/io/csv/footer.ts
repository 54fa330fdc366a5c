import type { TextFault } from '../text/faults.js';
import type { Reject } from '../text/records.js';
import type { CsvRecords, RaggedRecord, RecordWatcher } from './csv-records.js';
import { filledOf, isSentence, isSureNote, LABEL_COLUMNS, mayBeNote, namesSummary, namesTotal } from './labels.js';
import type { Look } from './look.js';

/** One of the records at the end of a file that look like no row. */
export interface OddRecord {
  readonly line: number;
  readonly fields: readonly string[];
  readonly text: string;
  readonly followsGap: boolean;
  /** A ragged record has a fault. */
  readonly fault?: TextFault;
}

const MAX_FOOTER_RECORDS = 100;

/** Keeps the odd records that no ordinary row has followed so far. */
export class Footer implements RecordWatcher {
  records: OddRecord[] = [];
  /** The line after the latest record. */
  private nextLine: number;

  constructor(
    firstLine: number,
    private readonly look: Look,
  ) {
    this.nextLine = firstLine;
  }

  onRows(records: CsvRecords, rowCount: number): void {
    const lineAfter = (row: number): number => records.placeOf(row, records.names.length).line + 1;
    let first = rowCount;
    while (
      first > Math.max(rowCount - MAX_FOOTER_RECORDS, 0) &&
      this.look.isOdd(records.fieldsOf(first - 1, LABEL_COLUMNS))
    )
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

  /** The notes among the records, once the file has ended. A ragged record that is not a note is rejected. */
  notes(records: CsvRecords, isDeclared: boolean): Reject[] | TextFault {
    let notes: OddRecord[] = [];
    let isApart = false;
    for (const record of this.records) {
      isApart ||= record.followsGap;
      const isNote = record.fault
        ? (notes.length > 0 && record.fields.length < records.names.length) || this.isRaggedNote(record, isApart)
        : this.isPaddedNote(record, isApart, isDeclared);
      if (isNote) notes.push(record);
      else if (record.fault || !record.fields.some(namesSummary)) {
        for (const { fault, text } of [...notes, record]) if (fault) records.reject(fault, () => text);
        [notes, isApart] = [[], false];
      }
      isApart ||= notes.length > 0;
    }
    return records.fault ?? notes.map(({ line, text }) => ({ line, text, reason: 'it is a note below the table' }));
  }

  /** A file that was cut off also ends in a short line, so that needs more than its length to be a note. */
  private isRaggedNote({ fields }: OddRecord, isApart: boolean): boolean {
    const [first = '', ...others] = filledOf(fields);
    const isMisplaced = this.isMisplaced(fields);
    if (namesTotal(first) || isSureNote(first)) return true;
    if (mayBeNote(first) && (isApart || !/^\W?[a-z\d]\w*$/i.test(first))) return true;
    return isSentence(first) ? isApart || isMisplaced : isApart && isMisplaced && others.length === 0;
  }

  /** A spreadsheet pads a note to the shape of a row. Where the file may be a stored table, it is then one. */
  private isPaddedNote(record: OddRecord, isApart: boolean, isDeclared: boolean): boolean {
    const [first = '', ...others] = filledOf(record.fields);
    if (others.length > 0 || this.look.isVouchedFor(record)) return false;
    const isReport = isApart || this.look.isReport();
    if (!this.isMisplaced(record.fields))
      return !isDeclared && isReport && (isSureNote(first) || (isApart && isSentence(first)));
    return isSureNote(first) || ((isReport || isDeclared) && (namesTotal(first) || isSentence(first)));
  }

  /** Whether the record starts with a word where the rows have numbers or dates. */
  private isMisplaced(fields: readonly string[]): boolean {
    const column = fields.findIndex((field) => field.trim() !== '');
    return /^\s*[\p{L}©*]/u.test(fields[column] ?? '') && this.look.isTyped(column);
  }

  private add(records: CsvRecords, record: OddRecord): void {
    this.forget(records, this.records.push(record) - MAX_FOOTER_RECORDS);
  }

  /** The first records have turned out to be within the table. */
  private forget(records: CsvRecords, count: number): void {
    for (const { fault, text } of this.records.splice(0, count)) if (fault) records.reject(fault, () => text);
  }
}
