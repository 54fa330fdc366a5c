import { type HeaderClues, hasText, isNumbers, isTyped, isWrittenForPeople } from './header.js';
import { filledOf, isNumeral, looksOdd } from './labels.js';
import type { DetectedLayout } from './layout.js';
import { type CsvOptions, quoteOf } from './options.js';
import type { SampleRecord, Written } from './sample.js';

/** Some writers quote whatever has a space, so only the quotes of one word say anything. */
function isOneWord(field: string): boolean {
  return !/\s/.test(field);
}

/** What the start of a file shows of its ordinary rows, against which the lines at its ends are judged. */
export class Look {
  private readonly clues: HeaderClues;
  private ordinaryRows?: readonly SampleRecord[];

  constructor(
    private readonly options: CsvOptions,
    private readonly layout: DetectedLayout,
  ) {
    this.clues = { nullTexts: options.nullTexts, declared: layout.targets };
  }

  /**
   * Whether the file shows that it is no stored table, of which each line that fits would be a row. It does so by a title,
   * a byte-order mark, quotes that it does not need, or amounts that are written for people.
   */
  isReport(): boolean {
    const hasAmounts = (column: number): boolean =>
      this.rows.some(({ fields }) => isWrittenForPeople(fields[column] ?? '')) && this.isNumbers(column);
    return this.layout.hasPreamble || this.quotesFreely() || [...this.layout.names.keys()].some(hasAmounts);
  }

  /** Whether a word in this column is out of place. */
  isTyped(column: number): boolean {
    return isTyped(this.rows, column, this.clues) && !hasText(this.rows, column, this.clues);
  }

  /** The first column that is empty here, though it tells the other rows apart, or -1. */
  missingKey(fields: readonly string[]): number {
    // The last row may be the very one that is asked about.
    const isKey = (column: number): boolean =>
      this.rows.slice(0, Math.max(this.rows.length - 1, 1)).every((row) => row.fields[column]?.trim()) &&
      (column === 0 || !this.isNumbers(column));
    return fields.findIndex((field, column) => field.trim() === '' && isKey(column));
  }

  /** Whether the row has only numbers, and nothing that says whose they are. */
  isUnlabelled(fields: readonly string[]): boolean {
    if (this.missingKey(fields) < 0) return false;
    return filledOf(fields).length > 0 && fields.every((field, column) => !field.trim() || this.isNumbers(column));
  }

  /** A quick test for a total or a note, which errs towards true. */
  isOdd(fields: readonly string[]): boolean {
    return looksOdd(fields) || this.isUnlabelled(fields);
  }

  /** Whether the record has quotes that the other rows do without, by which `COPY ... TO` says that it is data. */
  isVouchedFor(record: Written): boolean {
    const isAlone = filledOf(record.fields).length === 1;
    return this.spareQuotes(record).some((field) => isAlone || isOneWord(field)) && !this.quotesFreely();
  }

  private get rows(): readonly SampleRecord[] {
    const { rows, fieldCount } = this.layout;
    this.ordinaryRows ??= rows.filter(({ fields }) => fields.length === fieldCount && !looksOdd(fields));
    return this.ordinaryRows;
  }

  private isNumbers(column: number): boolean {
    return isNumbers(this.rows, column, this.clues) && !hasText(this.rows, column, this.clues);
  }

  private quotesFreely(): boolean {
    const { header } = this.layout;
    const names = header ? this.spareQuotes(header).filter((name) => !isNumeral(name)) : [];
    return names.some(isOneWord) || this.rows.some((row) => this.spareQuotes(row).some(isOneWord));
  }

  /** The fields that are in quotes, and would read the same without. */
  private spareQuotes({ fields, text }: Written): string[] {
    const quote = quoteOf(this.options);
    const needsQuotes = (field: string): boolean =>
      !field.trim() || [this.layout.delimiter, quote, '\n', '\r'].some((mark) => field.includes(mark));
    return text.includes(quote)
      ? fields.filter((field) => !needsQuotes(field) && text.includes(quote + field + quote))
      : [];
  }
}
