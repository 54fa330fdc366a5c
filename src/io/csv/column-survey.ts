import { zeroTerminated } from '../../expr/text-conversion.js';
import { isNumeric, isTimestamp, type SqlType } from '../../types/sql-type.js';
import {
  ColumnSurveyLayout,
  MomentLayout,
  NumeralLayout,
  READS_AS_BIGINT,
  READS_AS_BOOLEAN,
  READS_AS_DATE,
  READS_WITH_COMMA,
  READS_WITH_POINT,
} from '../../wasm/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Place } from './faults.js';
import type { RecordReader } from './record-reader.js';

/** The ways that a file may write its values. */
export interface Spellings {
  /** `READS_WITH_POINT`, `READS_WITH_COMMA` or both. */
  readonly marks: number;
  readonly datePatterns: readonly string[];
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
    storage.heap.u32.set(
      datePatterns.map((pattern) => zeroTerminated(storage, pattern)),
      patterns >>> 2,
    );
    return patterns;
  }

  get readings(): number {
    return this.heap.get(this.state + ColumnSurveyLayout.readings);
  }

  /** Those that suit every value. */
  get datePatterns(): string[] {
    return this.spellings.datePatterns.filter((_, index) => this.readings & (READS_AS_DATE << index));
  }

  /** The decimal mark, once a value has had one. */
  get mark(): string | undefined {
    const marks = this.readings & EITHER_MARK;
    return marks === READS_WITH_POINT ? '.' : marks === READS_WITH_COMMA ? ',' : undefined;
  }

  saw(what: number): boolean {
    return (this.heap.get(this.state + ColumnSurveyLayout.seen) & what) !== 0;
  }

  add(records: RecordReader, rowCount: number, scratch: Scratch): void {
    if (this.readings === 0) return;
    const { data, validity } = records.column(this.index, scratch);
    this.heap.kernels.surveyValues(this.state, data, validity, rowCount);
    const row = this.heap.get(this.state + ColumnSurveyLayout.doubtfulRow) | 0;
    if (row >= 0) this.doubt ??= { place: records.placeOf(row, this.index), value: records.field(row, this.index) };
  }

  private firstReadings(): number {
    const { declaredType: type, spellings } = this;
    const dates = (READS_AS_DATE << spellings.datePatterns.length) - READS_AS_DATE;
    if (!type) return READS_AS_BOOLEAN | READS_AS_BIGINT | spellings.marks | dates;
    if (isNumeric(type)) return spellings.marks;
    return type.name === 'DATE' || isTimestamp(type) ? dates : 0;
  }
}
