import {
  ColumnSurveyLayout,
  MomentLayout,
  NumeralLayout,
  READS_AS_BIGINT,
  READS_AS_BOOLEAN,
  READS_AS_DATE,
  READS_AS_FORMATTED,
  READS_AS_NUMBER,
  READS_AS_TIME,
  READS_AS_WIDE_INTEGER,
  READS_WITH_COMMA,
  READS_WITH_POINT,
} from '../../bindings/generated.js';
import { parseText, zeroTerminated } from '../../expr/text-conversion.js';
import { isAnyTimestamp, isDateType, isNumeric, type SqlType, TIMESTAMP } from '../../types/sql-type.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import type { Place } from './faults.js';
import type { Records, TextColumn } from './records.js';
import { withoutThousands } from './tidy.js';

/** The ways that a file may write its values. */
export interface Spellings {
  /** `READS_WITH_POINT`, `READS_WITH_COMMA` or both. */
  readonly marks: number;
  readonly datePatterns: readonly string[];
  readonly timestampFormat?: string;
  readonly hasWideIntegers?: boolean;
  readonly thousands?: string;
}

export const EITHER_MARK = READS_WITH_POINT | READS_WITH_COMMA;

/** What the values of one column have shown so far. */
export class ColumnSurvey {
  /** The first value that could mean two things. */
  doubt?: { readonly place: Place; readonly value: string };
  private readonly heap: Heap;
  private readonly state: Pointer;

  /** `patterns` is what `storePatterns` gave for these spellings. */
  constructor(
    private readonly index: number,
    readonly declaredType: SqlType | undefined,
    private readonly spellings: Spellings,
    patterns: Pointer,
    storage: Scratch,
  ) {
    this.heap = storage.heap;
    this.state = storage.allocateZeroed(ColumnSurveyLayout.byteLength);
    this.heap.set(this.state + ColumnSurveyLayout.readings, this.firstReadings());
    this.heap.set(this.state + ColumnSurveyLayout.isDeclared, Number(declaredType !== undefined));
    this.heap.set(this.state + ColumnSurveyLayout.datePatterns, patterns);
    this.heap.set(this.state + ColumnSurveyLayout.numeral, storage.allocate(NumeralLayout.byteLength));
    this.heap.set(this.state + ColumnSurveyLayout.moment, storage.allocate(MomentLayout.byteLength));
  }

  static storePatterns({ datePatterns }: Spellings, storage: Scratch): Pointer {
    const patterns = storage.allocate(datePatterns.length * 4);
    for (const [at, pattern] of datePatterns.entries())
      storage.heap.set(patterns + at * 4, zeroTerminated(storage, pattern));
    return patterns;
  }

  get readings(): number {
    return this.heap.get(this.state + ColumnSurveyLayout.readings);
  }

  /** The date patterns that suit every value so far. */
  get datePatterns(): string[] {
    return this.spellings.datePatterns.filter((_, index) => this.readings & (READS_AS_DATE << index));
  }

  /** The decimal mark, once a value has had one. */
  get mark(): string | undefined {
    const marks = this.readings & EITHER_MARK;
    return marks === READS_WITH_POINT ? '.' : marks === READS_WITH_COMMA ? ',' : undefined;
  }

  get allowsEitherMark(): boolean {
    return this.spellings.marks === EITHER_MARK;
  }

  get seen(): number {
    return this.heap.get(this.state + ColumnSurveyLayout.seen);
  }

  saw(what: number): boolean {
    return (this.seen & what) !== 0;
  }

  add(records: Records, rowCount: number, scratch: Scratch): void {
    const { heap, state, index } = this;
    const text = records.column(index, scratch);
    this.addText(text, rowCount, scratch);
    const row = heap.get(state + ColumnSurveyLayout.doubtfulRow) | 0;
    if (row >= 0) this.doubt ??= { place: records.placeOf(row, index), value: String(readValue(heap, text, row)) };
  }

  addText(text: TextColumn, rowCount: number, scratch: Scratch): void {
    const { heap, state, declaredType } = this;
    const { timestampFormat, thousands } = this.spellings;
    let readings = declaredType ? this.readings : this.readings & (text.readings ?? -1);
    if (
      readings & READS_AS_FORMATTED &&
      parseText(text, rowCount, TIMESTAMP, scratch, false, { timestampFormat }).failedRow >= 0
    )
      readings ^= READS_AS_FORMATTED;
    heap.set(state + ColumnSurveyLayout.readings, readings);
    const { data } = withoutThousands(text, rowCount, scratch, readings & READS_AS_NUMBER ? thousands : undefined);
    heap.kernels.surveyValues(state, data, text.validity, rowCount);
  }

  private firstReadings(): number {
    const { declaredType: type } = this;
    const { marks, datePatterns, timestampFormat, hasWideIntegers } = this.spellings;
    const dates = (READS_AS_DATE << datePatterns.length) - READS_AS_DATE;
    const optional = (timestampFormat ? READS_AS_FORMATTED : 0) | (hasWideIntegers ? READS_AS_WIDE_INTEGER : 0);
    if (!type) return READS_AS_BOOLEAN | READS_AS_BIGINT | READS_AS_TIME | marks | dates | optional;
    if (isNumeric(type)) return marks;
    return isDateType(type) || (isAnyTimestamp(type) && !timestampFormat) ? dates : 0;
  }
}
