import type { Spelling } from '../../expr/text-conversion.js';
import {
  BIGINT,
  BOOLEAN,
  type Column,
  DATE,
  DOUBLE,
  isInteger,
  type SqlType,
  TIMESTAMP,
  VARCHAR,
} from '../../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import {
  READS_AS_BIGINT,
  READS_AS_BOOLEAN,
  READS_WITH_COMMA,
  READS_WITH_POINT,
  SAW_NUMERAL,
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
import type { CsvOptions } from './options.js';
import type { CsvFile } from './piece-reader.js';
import { type Layout, RecordReader } from './record-reader.js';

export interface CsvColumn extends FileColumn {
  readonly spelling: Spelling;
}

/** Dates with points are day-first wherever they are in use. */
const DATE_PATTERNS = ['%F', '%d.%m.%Y', '%d/%m/%Y', '%m/%d/%Y', '%d-%m-%Y', '%m-%d-%Y'];

function spellingsOf({ decimalMark, datePattern }: CsvOptions, delimiter: string): Spellings {
  const usualMarks = delimiter === ';' ? EITHER_MARK : READS_WITH_POINT;
  return {
    marks: decimalMark ? (decimalMark === ',' ? READS_WITH_COMMA : READS_WITH_POINT) : usualMarks,
    datePatterns: datePattern ? [datePattern, '%F'] : DATE_PATTERNS,
  };
}

function typeOf(survey: ColumnSurvey): SqlType {
  if (survey.declaredType) return survey.declaredType;
  if (!survey.saw(SAW_VALUE)) return VARCHAR;
  if (survey.readings & READS_AS_BOOLEAN) return BOOLEAN;
  if (survey.datePatterns.length) return survey.saw(SAW_TIME) ? TIMESTAMP : DATE;
  if (survey.readings & READS_AS_BIGINT) return BIGINT;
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
function datePatternOf(survey: ColumnSurvey, filePatterns: ReadonlySet<string>, options: CsvOptions): string {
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

function columnsOf(surveys: readonly ColumnSurvey[], names: readonly string[], options: CsvOptions): CsvColumn[] {
  const filePatterns = new Set(surveys.flatMap(({ datePatterns }) => (datePatterns.length === 1 ? datePatterns : [])));
  const fileMarks = new Set(
    surveys.filter((survey) => survey.doubt || survey.saw(SAW_SURE_MARK)).map(({ mark }) => mark),
  );
  return surveys.map((survey, index) => {
    const type = typeOf(survey);
    const name = names[index];
    const isBlank = !survey.declaredType && !survey.saw(SAW_VALUE);
    if (type.name === 'VARCHAR' || type.name === 'BOOLEAN')
      return { name, type, isBlank, spelling: { trimsBooleans: true } };
    if (survey.datePatterns.length)
      return { name, type, spelling: { datePattern: datePatternOf(survey, filePatterns, options) } };
    return { name, type, spelling: { decimalMark: decimalMarkOf(survey, fileMarks) } };
  });
}

/**
 * Finds each column's type and spelling. Inferred types take the whole file, and then `rowCount` is known. Declared
 * ones take only as much as shows how dates and decimals are written.
 */
export async function surveyColumns(
  file: CsvFile,
  layout: Layout,
  declared: readonly Column[] | undefined,
  heap: Heap,
  arena: Pointer,
  pacer: Pacer,
): Promise<{ columns: CsvColumn[]; rowCount?: number }> {
  const { options } = file;
  const storage = new Scratch(heap, arena);
  const spellings = spellingsOf(options, layout.delimiter);
  const patterns = ColumnSurvey.storePatterns(spellings, storage);
  const surveys = layout.names.map((name, index) => {
    const type = declared?.[index].type ?? (options.allVarchar || file.textColumns?.has(name) ? VARCHAR : undefined);
    return new ColumnSurvey(index, type, spellings, patterns, storage);
  });
  if (isSettled(surveys)) return { columns: columnsOf(surveys, layout.names, options) };

  const scratch = new Scratch(heap, arena);
  const records = new RecordReader(file, layout, heap, arena, pacer.wake);
  let rowCount = 0;
  try {
    // At least a whole chunk, so that the outcome does not hang on where the first piece ends.
    while (!records.isDone && (rowCount < MAX_CHUNK_ROWS || !isSettled(surveys))) {
      await pacer.untilReady(records);
      scratch.reset();
      const count = records.read(scratch, MAX_CHUNK_ROWS);
      if (count > 0) for (const survey of surveys) survey.add(records, count, scratch);
      rowCount += count;
    }
  } finally {
    records.pieces.close();
  }
  return { columns: columnsOf(surveys, layout.names, options), rowCount: records.isDone ? rowCount : undefined };
}
