import type { Spelling } from '../../expr/text-conversion.js';
import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import {
  BIGINT,
  BOOLEAN,
  type Column,
  DATE,
  DOUBLE,
  decimal,
  isInteger,
  isTimestamp,
  MAX_DECIMAL_PRECISION,
  type SqlType,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  VARCHAR,
} from '../../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import {
  READS_AS_BIGINT,
  READS_AS_BOOLEAN,
  READS_AS_FORMATTED,
  READS_AS_TIME,
  READS_AS_WIDE_INTEGER,
  READS_WITH_COMMA,
  READS_WITH_POINT,
  SAW_LOCAL,
  SAW_NUMERAL,
  SAW_SPACES,
  SAW_SURE_MARK,
  SAW_TIME,
  SAW_VALUE,
} from '../../wasm/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import type { FileColumn } from '../files/file-input.js';
import type { Pacer } from '../files/pacer.js';
import { ColumnSurvey, EITHER_MARK, type Spellings } from './column-survey.js';
import { faultAt, quoted } from './faults.js';
import type { TextFile } from './piece-reader.js';
import type { Records } from './records.js';
import type { TextOptions } from './text-options.js';

export interface SurveyedColumn extends FileColumn {
  readonly spelling: Spelling;
}

/** What a format allows besides the spellings of SQL. */
export interface Habits {
  readonly localDates?: readonly string[];
  readonly mayHaveCommas?: boolean;
  /** An integer beyond BIGINT is a number, and not a code. */
  readonly hasWideIntegers?: boolean;
}

function spellingsOf({ decimalMark, datePattern, timestampFormat, thousands }: TextOptions, habits: Habits): Spellings {
  const { localDates = [], mayHaveCommas, hasWideIntegers } = habits;
  const usualMarks = mayHaveCommas ? EITHER_MARK : READS_WITH_POINT;
  return {
    marks: decimalMark ? (decimalMark === ',' ? READS_WITH_COMMA : READS_WITH_POINT) : usualMarks,
    datePatterns: datePattern ? [datePattern, '%F'] : ['%F', ...localDates],
    timestampFormat,
    hasWideIntegers,
    thousands,
  };
}

function typeOf(survey: ColumnSurvey, { timestampFormat = '' }: TextOptions): SqlType {
  if (survey.declaredType) return survey.declaredType;
  if (!survey.saw(SAW_VALUE)) return VARCHAR;
  if (survey.readings & READS_AS_FORMATTED) return /%[zZ]/.test(timestampFormat) ? TIMESTAMPTZ : TIMESTAMP;
  if (survey.readings & READS_AS_TIME) return TIME;
  if (survey.readings & READS_AS_BOOLEAN) return BOOLEAN;
  if (survey.datePatterns.length) return !survey.saw(SAW_TIME) ? DATE : survey.saw(SAW_LOCAL) ? TIMESTAMP : TIMESTAMPTZ;
  if (survey.readings & READS_AS_BIGINT) return BIGINT;
  if (survey.readings & READS_AS_WIDE_INTEGER) return decimal(MAX_DECIMAL_PRECISION, 0);
  return survey.readings && survey.saw(SAW_NUMERAL) ? DOUBLE : VARCHAR;
}

/** Whether more rows are unlikely to change how declared columns are read. If they do, conversion reports them. */
function isSettled(surveys: readonly ColumnSurvey[]): boolean {
  const hasSureMark = surveys.some((survey) => survey.saw(SAW_SURE_MARK));
  return surveys.every(({ declaredType, readings, datePatterns }) => {
    const awaitsMark = readings === EITHER_MARK && !hasSureMark && declaredType && !isInteger(declaredType);
    return declaredType && !awaitsMark && datePatterns.length <= 1;
  });
}

/** A column that leaves the order of day and month open follows the file's other columns. */
function datePatternOf(survey: ColumnSurvey, filePatterns: ReadonlySet<string>, options: TextOptions): string {
  const { datePatterns, doubt } = survey;
  if (!doubt || datePatterns.length === 1 || options.datePattern) return datePatterns[0];
  const shared = datePatterns.filter((pattern) => filePatterns.has(pattern));
  if (shared.length === 1) return shared[0];
  const choices = datePatterns.map((pattern) => `dateformat = '${pattern}'`).join(' or ');
  const problem = `${quoted(doubt.value)} could be day-first or month-first, like every date in the column`;
  throw faultAt('CONVERSION', doubt.place, `${problem}. Give ${choices}`);
}

function decimalMarkOf(survey: ColumnSurvey, fileMarks: ReadonlySet<string | undefined>): string {
  const { mark, doubt } = survey;
  if (!mark) return fileMarks.has(',') ? ',' : '.';
  const other = mark === '.' ? ',' : '.';
  if (!doubt || survey.saw(SAW_SURE_MARK) || !fileMarks.has(other)) return mark;
  const problem = `${quoted(doubt.value)} could be a fraction or thousands, since other columns have a decimal '${other}'`;
  throw faultAt('CONVERSION', doubt.place, `${problem}. Give decimal_separator`);
}

function columnsOf(surveys: readonly ColumnSurvey[], names: readonly string[], options: TextOptions): SurveyedColumn[] {
  const filePatterns = new Set(surveys.flatMap(({ datePatterns }) => (datePatterns.length === 1 ? datePatterns : [])));
  const fileMarks = new Set(
    surveys.filter((survey) => survey.doubt || survey.saw(SAW_SURE_MARK)).map(({ mark }) => mark),
  );
  return surveys.map((survey, index) => {
    const type = typeOf(survey, options);
    const name = names[index];
    const isBlank = !survey.declaredType && !survey.saw(SAW_VALUE | SAW_SPACES) && survey.readings !== 0;
    const { timestampFormat } = options;
    if (type.name === 'VARCHAR' || type.name === 'BOOLEAN')
      return { name, type, isBlank, spelling: { trimsBooleans: true } };
    if (survey.readings & READS_AS_FORMATTED || (timestampFormat && survey.declaredType && isTimestamp(type)))
      return { name, type, spelling: { timestampFormat } };
    if (survey.datePatterns.length)
      return { name, type, spelling: { datePattern: datePatternOf(survey, filePatterns, options) } };
    return { name, type, spelling: { decimalMark: decimalMarkOf(survey, fileMarks) } };
  });
}

function givenType({ options, textColumns }: TextFile, name: string, index: number): SqlType | undefined {
  const given = options.types?.find((type, position) => (type.name ? sameName(type.name, name) : position === index));
  return given?.type ?? (options.allVarchar || textColumns?.has(name) ? VARCHAR : undefined);
}

function sameName(left: string, right: string): boolean {
  return left.toLowerCase() === right.toLowerCase();
}

function checkGivenTypes({ path, options }: TextFile, names: readonly string[]): void {
  for (const [position, { name }] of options.types?.entries() ?? []) {
    if (name ? names.some((own) => sameName(own, name)) : position < names.length) continue;
    const column = name ? `${quoted(name)}.${didYouMean(name, names)}` : position + 1;
    throw new MorselError('BINDER', harmless(`${path}: a type is given, but there is no column ${column}`));
  }
}

/**
 * Finds each column's type and spelling, and closes the records. Inferred types take the whole file, and then `rowCount`
 * is known. Declared ones take only as much as shows how dates and decimals are written.
 */
export async function surveyColumns(
  file: TextFile,
  records: Records,
  habits: Habits,
  declared: readonly Column[] | undefined,
  heap: Heap,
  arena: Pointer,
  pacer: Pacer,
): Promise<{ columns: SurveyedColumn[]; rowCount?: number }> {
  const { names } = records;
  // Names that are not there at the start turn up in the rows, any of which may bring another.
  const hasAllNames = names.length > 0;
  const [storage, batch, scratch] = [0, 1, 2].map(() => new Scratch(heap, arena));
  const spellings = spellingsOf(file.options, habits);
  const surveys: ColumnSurvey[] = [];
  let rowCount = 0;
  try {
    const patterns = ColumnSurvey.storePatterns(spellings, storage);
    const addSurveys = (): void => {
      for (let index = surveys.length; index < names.length; index++) {
        const type = declared?.[index].type ?? givenType(file, names[index], index);
        surveys.push(new ColumnSurvey(index, type, spellings, patterns, storage));
      }
    };
    addSurveys();
    // At least a whole chunk, so that the outcome does not hang on where the first piece ends.
    const leastRows = !hasAllNames ? Infinity : isSettled(surveys) ? 0 : MAX_CHUNK_ROWS;
    while (!records.isDone && (rowCount < leastRows || !isSettled(surveys))) {
      await pacer.untilReady(records);
      batch.reset();
      const count = records.read(batch, MAX_CHUNK_ROWS);
      addSurveys();
      for (const survey of count > 0 ? surveys : []) {
        scratch.reset();
        survey.add(records, count, scratch);
      }
      rowCount += count;
    }
  } finally {
    records.pieces.close();
  }
  checkGivenTypes(file, names);
  return { columns: columnsOf(surveys, names, file.options), rowCount: records.isDone ? rowCount : undefined };
}
