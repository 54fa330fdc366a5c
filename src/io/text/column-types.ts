import {
  READS_AS_BIGINT,
  READS_AS_BOOLEAN,
  READS_AS_DATE,
  READS_AS_FORMATTED,
  READS_AS_TIME,
  READS_AS_WIDE_INTEGER,
  SAW_LOCAL,
  SAW_NUMERAL,
  SAW_SPACES,
  SAW_SURE_MARK,
  SAW_TIME,
  SAW_VALUE,
} from '../../bindings/generated.js';
import type { Spelling } from '../../expr/text-conversion.js';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  isAnyTimestamp,
  isBoolean,
  isText,
  MAX_DECIMAL_PRECISION,
  type SqlType,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  VARCHAR,
} from '../../types/sql-type.js';
import type { FileColumn } from '../files/file-input.js';
import type { ColumnSurvey } from './column-survey.js';
import { faultAt, quoted } from './faults.js';
import type { TextOptions } from './text-options.js';

export interface SurveyedColumn extends FileColumn {
  readonly spelling: Spelling;
}

/** The bits of a survey, as assembly/text/survey.ts has them. */
export type Findings = Pick<ColumnSurvey, 'readings' | 'seen'>;

export function inferredType({ readings, seen }: Findings, { timestampFormat = '' }: TextOptions): SqlType {
  if (!(seen & SAW_VALUE)) return VARCHAR;
  if (readings & READS_AS_FORMATTED) return /%[zZ]/.test(timestampFormat) ? TIMESTAMPTZ : TIMESTAMP;
  if (readings & READS_AS_TIME) return TIME;
  if (readings & READS_AS_BOOLEAN) return BOOLEAN;
  if (readings >= READS_AS_DATE) return !(seen & SAW_TIME) ? DATE : seen & SAW_LOCAL ? TIMESTAMP : TIMESTAMPTZ;
  if (readings & READS_AS_BIGINT) return BIGINT;
  if (readings & READS_AS_WIDE_INTEGER) return decimal(MAX_DECIMAL_PRECISION, 0);
  return readings && seen & SAW_NUMERAL ? DOUBLE : VARCHAR;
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

/** `pointsAreInDoubt` is for a file that might have decimal commas, and in which no point is surely a decimal one. */
function decimalMarkOf(
  survey: ColumnSurvey,
  fileMarks: ReadonlySet<string | undefined>,
  pointsAreInDoubt: boolean,
): string {
  const { mark, doubt } = survey;
  if (!mark) return fileMarks.has(',') ? ',' : '.';
  const other = mark === '.' ? ',' : '.';
  const isInDoubt = fileMarks.has(other) || (mark === '.' && pointsAreInDoubt && !survey.declaredType);
  if (!doubt || survey.saw(SAW_SURE_MARK) || !isInDoubt) return mark;
  const reason = fileMarks.has(other) ? `other columns have a decimal '${other}'` : 'the file has semicolons';
  const problem = `${quoted(doubt.value)} could be a fraction or thousands, since ${reason}`;
  throw faultAt('CONVERSION', doubt.place, `${problem}. Give decimal_separator or thousands`);
}

export function columnsOf(
  surveys: readonly ColumnSurvey[],
  names: readonly string[],
  options: TextOptions,
): SurveyedColumn[] {
  const filePatterns = new Set(surveys.flatMap(({ datePatterns }) => (datePatterns.length === 1 ? datePatterns : [])));
  const fileMarks = new Set(
    surveys.filter((survey) => survey.doubt || survey.saw(SAW_SURE_MARK)).map(({ mark }) => mark),
  );
  const hasSurePoint = surveys.some((survey) => survey.mark === '.' && survey.saw(SAW_SURE_MARK));
  return surveys.map((survey, index) => {
    const type = survey.declaredType ?? inferredType(survey, options);
    const name = names[index];
    const isBlank = !survey.declaredType && !survey.saw(SAW_VALUE | SAW_SPACES) && survey.readings !== 0;
    const { timestampFormat } = options;
    if (isText(type) || isBoolean(type)) return { name, type, isBlank, spelling: { trimsBooleans: true } };
    if (survey.readings & READS_AS_FORMATTED || (timestampFormat && survey.declaredType && isAnyTimestamp(type)))
      return { name, type, spelling: { timestampFormat } };
    if (survey.datePatterns.length)
      return { name, type, spelling: { datePattern: datePatternOf(survey, filePatterns, options) } };
    return {
      name,
      type,
      spelling: { decimalMark: decimalMarkOf(survey, fileMarks, survey.allowsEitherMark && !hasSurePoint) },
    };
  });
}
