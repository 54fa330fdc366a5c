import {
  ColumnSurveyLayout,
  MAX_UNTIDY_BYTES,
  MomentLayout,
  NotationLayout,
  NumeralLayout,
  READS_AS_BIGINT,
  READS_AS_BOOLEAN,
  READS_AS_DATE,
  READS_AS_DOUBLE,
  READS_AS_FORMATTED,
  READS_AS_TIME,
  READS_AS_WIDE_INTEGER,
  READS_WITH_COMMA,
  READS_WITH_POINT,
  TIDY_GROWTH_BYTES,
} from '../../bindings/generated.js';
import { parseText, zeroTerminated } from '../../expr/text-conversion.js';
import { isAnyTimestamp, isDateType, isNumeric, type SqlType, TIMESTAMP } from '../../types/sql-type.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import type { Place } from './faults.js';
import { type Notation, storeNotation } from './notation.js';
import type { Records, TextColumn } from './records.js';

/** The ways that a file may write its values. */
export interface Spellings {
  /** `READS_WITH_POINT`, `READS_WITH_COMMA` or both. */
  readonly marks: number;
  /** The same for a declared column, of which only the start is looked at. */
  readonly declaredMarks: number;
  readonly datePatterns: readonly string[];
  readonly timestampFormat?: string;
  readonly hasWideIntegers?: boolean;
  readonly notation: Notation;
}

/** What all the surveys of a file share, in linear memory. */
export interface StoredSpellings extends Spellings {
  readonly storage: Scratch;
  readonly patterns: Pointer;
  readonly createNotation: (isDeclared: boolean) => Pointer;
}

/** The bits of a survey, as assembly/text/survey.ts has them. */
export interface Findings {
  readonly readings: number;
  readonly seen: number;
}

/** All that a survey has found, as plain data. */
export interface ColumnFindings extends Findings {
  readonly declaredType?: SqlType;
  /** The date patterns that suit every value. */
  readonly datePatterns: readonly string[];
  /** The decimal mark, if only one suits every value. */
  readonly mark?: string;
  readonly hasUnit: boolean;
  /** The first value that could mean two things. */
  readonly doubt?: { readonly place: Place; readonly value: string };
}

export const EITHER_MARK = READS_WITH_POINT | READS_WITH_COMMA;

/** A series by quarters has this many different months. */
const FEWEST_MONTHS = 4;

export function storeSpellings(spellings: Spellings, storage: Scratch): StoredSpellings {
  const patterns = storage.allocate(spellings.datePatterns.length * 4);
  for (const [at, pattern] of spellings.datePatterns.entries())
    storage.heap.set(patterns + at * 4, zeroTerminated(storage, pattern));
  return { ...spellings, storage, patterns, createNotation: storeNotation(spellings.notation, storage) };
}

/** What the values of one column have shown so far. */
export class ColumnSurvey {
  private doubt?: ColumnFindings['doubt'];
  private readonly heap: Heap;
  private readonly state: Pointer;

  constructor(
    private readonly index: number,
    readonly declaredType: SqlType | undefined,
    private readonly spellings: StoredSpellings,
  ) {
    const { storage, patterns, createNotation } = spellings;
    const isDeclared = declaredType !== undefined;
    this.heap = storage.heap;
    this.state = storage.allocateZeroed(ColumnSurveyLayout.byteLength);
    this.set('readings', this.firstReadings());
    this.set('isDeclared', Number(isDeclared));
    this.set('datePatterns', patterns);
    this.set('notation', createNotation(isDeclared));
    this.set('tidied', storage.allocate(MAX_UNTIDY_BYTES + TIDY_GROWTH_BYTES));
    this.set('numeral', storage.allocate(NumeralLayout.byteLength));
    this.set('moment', storage.allocate(MomentLayout.byteLength));
  }

  get findings(): ColumnFindings {
    const { declaredType, doubt } = this;
    const readings = this.get('readings');
    const marks = readings & EITHER_MARK;
    const datePatterns = this.spellings.datePatterns.filter((_, index) => readings & (READS_AS_DATE << index));
    return {
      readings,
      seen: this.get('seen'),
      declaredType,
      datePatterns: this.asMonthly(datePatterns),
      mark: marks === READS_WITH_POINT ? '.' : marks === READS_WITH_COMMA ? ',' : undefined,
      hasUnit: this.heap.get(this.get('notation') + NotationLayout.unit) !== 0,
      doubt,
    };
  }

  add(records: Records, rowCount: number, scratch: Scratch): void {
    const { heap, index } = this;
    const text = records.column(index, scratch);
    this.addText(text, rowCount, scratch);
    const row = this.get('doubtfulRow') | 0;
    if (row >= 0) this.doubt ??= { place: records.placeOf(row, index), value: String(readValue(heap, text, row)) };
  }

  addText(text: TextColumn, rowCount: number, scratch: Scratch): void {
    const { timestampFormat } = this.spellings;
    let readings = this.get('readings') & (this.declaredType ? -1 : (text.readings ?? -1));
    if (
      readings & READS_AS_FORMATTED &&
      parseText(text, rowCount, TIMESTAMP, scratch, false, { timestampFormat }).failedRow >= 0
    )
      readings ^= READS_AS_FORMATTED;
    this.set('readings', readings);
    this.heap.kernels.surveyValues(this.state, text.data, text.validity, rowCount);
  }

  /** Dates over several years are the firsts of their months, and not the first days of each January. */
  private asMonthly(patterns: string[]): string[] {
    if (patterns.length < 2 || (this.get('lastDay') | 0) - (this.get('firstDay') | 0) < 360) return patterns;
    const numbers = [this.get('firstNumbers'), this.get('secondNumbers')];
    const dayAt = numbers.indexOf(1 << 1);
    if (dayAt < 0 || numbers[1 - dayAt].toString(2).replaceAll('0', '').length < FEWEST_MONTHS) return patterns;
    return patterns.filter((pattern) => pattern.startsWith(dayAt === 0 ? '%d' : '%m'));
  }

  private firstReadings(): number {
    const { declaredType: type } = this;
    const { marks, declaredMarks, datePatterns, timestampFormat, hasWideIntegers } = this.spellings;
    const dates = (READS_AS_DATE << datePatterns.length) - READS_AS_DATE;
    const optional = (timestampFormat ? READS_AS_FORMATTED : 0) | (hasWideIntegers ? READS_AS_WIDE_INTEGER : 0);
    if (!type) return READS_AS_BOOLEAN | READS_AS_BIGINT | READS_AS_DOUBLE | READS_AS_TIME | marks | dates | optional;
    if (isNumeric(type)) return declaredMarks;
    return isDateType(type) || (isAnyTimestamp(type) && !timestampFormat) ? dates : 0;
  }

  private get(field: keyof typeof ColumnSurveyLayout): number {
    return this.heap.get(this.state + ColumnSurveyLayout[field]);
  }

  private set(field: keyof typeof ColumnSurveyLayout, value: number): void {
    this.heap.set(this.state + ColumnSurveyLayout[field], value);
  }
}
