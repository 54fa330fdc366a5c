import {
  READS_AS_BIGINT,
  READS_AS_BOOLEAN,
  READS_AS_DATE,
  READS_AS_DOUBLE,
  READS_AS_FORMATTED,
  READS_AS_TIME,
  READS_AS_WIDE_INTEGER,
  SAW_DISTANT_DATE,
  SAW_DOUBTFUL_COMMA,
  SAW_DOUBTFUL_POINT,
  SAW_FINAL_ZERO,
  SAW_HUNDREDS,
  SAW_LOCAL,
  SAW_NANOSECONDS,
  SAW_NO_PAIR,
  SAW_NUMERAL,
  SAW_OFFSET,
  SAW_PLACEHOLDER,
  SAW_PLUS,
  SAW_SIGN,
  SAW_SPACES,
  SAW_TIME,
  SAW_VALUE,
} from '../../bindings/generated.js';
import type { Spelling } from '../../expr/text-conversion.js';
import type { MorselError } from '../../types/errors.js';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  isAnyTimestamp,
  isBoolean,
  isInteger,
  isNumeric,
  isText,
  MAX_DECIMAL_PRECISION,
  type SqlType,
  TIME,
  TIMESTAMP,
  TIMESTAMP_NS,
  TIMESTAMPTZ,
  VARCHAR,
} from '../../types/sql-type.js';
import type { FileColumn } from '../files/file-input.js';
import type { ColumnFindings, Findings } from './column-survey.js';
import { faultAt, quoted } from './faults.js';
import type { Notation } from './notation.js';
import type { TextOptions } from './text-options.js';

export interface SurveyedColumn extends FileColumn {
  readonly spelling: Spelling;
  readonly notation?: Notation;
  readonly isDeclared?: boolean;
  /** The column's values could mean two things. That is an error only for a query that reads them. */
  readonly doubt?: MorselError;
}

/** The findings of all of a file's columns. */
export interface Survey {
  readonly names: readonly string[];
  readonly findings: readonly ColumnFindings[];
  readonly options: TextOptions;
  readonly notation: Notation;
  /** What separates its fields, which says something of how it writes numbers. */
  readonly delimiter?: string;
  /** The number of rows is known if the file was read through. */
  readonly rowCount?: number;
}

/** The spellings that some columns leave no doubt of, and which others that leave them open may follow. */
export interface Conventions {
  readonly datePatterns: ReadonlySet<string>;
  readonly marks: ReadonlySet<string>;
}

type Reading = Omit<SurveyedColumn, 'name'>;

function timestampType(seen: number): SqlType {
  // A time without a zone is no instant, so it has no type in common with one that has an offset.
  if (seen & SAW_OFFSET) return seen & SAW_LOCAL ? VARCHAR : TIMESTAMPTZ;
  if (seen & SAW_NANOSECONDS) return seen & SAW_DISTANT_DATE ? VARCHAR : TIMESTAMP_NS;
  return seen & SAW_LOCAL ? TIMESTAMP : TIMESTAMPTZ;
}

export function inferredType({ readings, seen }: Findings, { timestampFormat = '' }: TextOptions): SqlType {
  if (!(seen & SAW_VALUE)) return VARCHAR;
  if (readings & READS_AS_FORMATTED) return /%[zZ]/.test(timestampFormat) ? TIMESTAMPTZ : TIMESTAMP;
  if (readings & READS_AS_TIME) return TIME;
  if (readings & READS_AS_BOOLEAN) return BOOLEAN;
  if (readings >= READS_AS_DATE) return seen & SAW_TIME ? timestampType(seen) : DATE;
  if (!(seen & SAW_NUMERAL) || (seen & (SAW_PLUS | SAW_SIGN)) === SAW_PLUS) return VARCHAR;
  if (readings & READS_AS_BIGINT) return BIGINT;
  if (readings & READS_AS_WIDE_INTEGER) return decimal(MAX_DECIMAL_PRECISION, 0);
  return readings & READS_AS_DOUBLE ? DOUBLE : VARCHAR;
}

export function hasOnlyPlaceholders({ seen, declaredType }: ColumnFindings): boolean {
  return !declaredType && (seen & (SAW_VALUE | SAW_PLACEHOLDER)) === SAW_PLACEHOLDER;
}

/** Between commas, "1,2" is as likely a list as a number. */
function mayBePairs({ mark, seen, declaredType }: ColumnFindings, { delimiter, options }: Survey): boolean {
  return mark === ',' && !(seen & SAW_NO_PAIR) && delimiter === ',' && !declaredType && !options.decimalMark;
}

export function conventionsOf(surveys: readonly Survey[]): Conventions {
  const datePatterns = new Set<string>();
  const marks = new Set<string>();
  for (const survey of surveys)
    for (const column of survey.findings) {
      // The length of the year says nothing of the order.
      if (column.datePatterns.length === 1) datePatterns.add(column.datePatterns[0].toLowerCase());
      if (column.mark && column.seen & SAW_NUMERAL && !mayBePairs(column, survey)) marks.add(column.mark);
    }
  return { datePatterns, marks };
}

function readDates(column: ColumnFindings, type: SqlType, survey: Survey, known: readonly Conventions[]): Reading {
  const { datePatterns, doubt } = column;
  const reading = (datePattern: string): Reading => ({ type, spelling: { datePattern } });
  if (!doubt || datePatterns.length === 1 || survey.options.datePattern) return reading(datePatterns[0]);
  for (const conventions of known) {
    const shared = datePatterns.filter((pattern) => conventions.datePatterns.has(pattern.toLowerCase()));
    if (shared.length === 1) return reading(shared[0]);
  }
  const orders = datePatterns.map((pattern) => ({ d: 'day', m: 'month' })[pattern[1]] ?? 'year');
  const choices = datePatterns.map((pattern) => `dateformat = '${pattern}'`).join(' or ');
  const problem = `${quoted(doubt.value)} could be ${orders.join('-first or ')}-first, like every date in the column`;
  return { ...reading(datePatterns[0]), doubt: faultAt('CONVERSION', doubt.place, `${problem}. Give ${choices}`) };
}

/** The decimal mark of a column in which every mark could as well stand between thousands, if anything tells. */
function likelyMark(column: ColumnFindings, { delimiter }: Survey, marks: ReadonlySet<string>): string | undefined {
  const { seen, declaredType, hasUnit } = column;
  const written = seen & SAW_DOUBTFUL_POINT ? '.' : ',';
  if (marks.size > 1 || (seen & SAW_DOUBTFUL_POINT && seen & SAW_DOUBTFUL_COMMA)) return undefined;
  if (marks.has('.')) return '.';
  if (marks.has(',')) return delimiter === ',' && written === '.' ? undefined : ',';
  // Semicolons are what spreadsheets write where the comma is taken, but not only there.
  if (delimiter !== ';' && !(hasUnit && written === '.')) return '.';
  if (delimiter === ';' && declaredType && !isInteger(declaredType)) return written;
  // A format that pads 12.5 to 12,500 would have padded 980 too.
  const areThousands = seen & SAW_FINAL_ZERO && seen & SAW_HUNDREDS;
  return areThousands ? (written === '.' ? ',' : '.') : undefined;
}

function readNumbers(column: ColumnFindings, type: SqlType, survey: Survey, known: readonly Conventions[]): Reading {
  const { doubt, seen, declaredType } = column;
  const marks = known.find(({ marks }) => marks.size > 0)?.marks ?? new Set<string>();
  if (mayBePairs(column, survey) && !marks.has(',')) return { type: VARCHAR, spelling: {} };
  const decimalMark = column.mark ?? (doubt ? likelyMark(column, survey, marks) : marks.has(',') ? ',' : '.');
  const hasFractions = seen & (decimalMark === ',' ? SAW_DOUBTFUL_COMMA : SAW_DOUBTFUL_POINT);
  const fractional = column.readings & READS_AS_DOUBLE ? DOUBLE : VARCHAR;
  const reading = { type: hasFractions && !declaredType ? fractional : type, spelling: { decimalMark } };
  if (decimalMark || !doubt) return reading;
  const problem = `${quoted(doubt.value)} could be a fraction or thousands, and nothing in the column tells`;
  const advice = "Give decimal_separator = '.' or decimal_separator = ','";
  return { ...reading, doubt: faultAt('CONVERSION', doubt.place, `${problem}. ${advice}`) };
}

function readColumn(column: ColumnFindings, survey: Survey, known: readonly Conventions[]): Reading {
  const { declaredType, seen, readings } = column;
  const { timestampFormat } = survey.options;
  const type = declaredType ?? inferredType(column, survey.options);
  const isBlank = !declaredType && !(seen & (SAW_VALUE | SAW_SPACES | SAW_PLACEHOLDER)) && readings !== 0;
  if (isText(type) || isBoolean(type)) return { type, isBlank, spelling: { trimsBooleans: true } };
  if (readings & READS_AS_FORMATTED || (timestampFormat && declaredType && isAnyTimestamp(type)))
    return { type, spelling: { timestampFormat } };
  if (column.datePatterns.length > 0) return readDates(column, type, survey, known);
  return isNumeric(type) ? readNumbers(column, type, survey, known) : { type, spelling: {} };
}

/** A column that leaves its spelling open follows the file's other columns, or else the `others`. */
export function columnsOf(survey: Survey, ...others: Conventions[]): SurveyedColumn[] {
  const known = [conventionsOf([survey]), ...others];
  return survey.findings.map((column, index) => ({
    name: survey.names[index],
    notation: survey.notation,
    isDeclared: column.declaredType !== undefined,
    ...readColumn(column, survey, known),
  }));
}
