import { READS_WITH_COMMA, READS_WITH_POINT, SAW_SURE_MARK } from '../../bindings/generated.js';
import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import { type Column, isInteger, type SqlType, VARCHAR } from '../../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import type { Pacer } from '../files/pacer.js';
import { ColumnSurvey, EITHER_MARK, type Spellings } from './column-survey.js';
import { columnsOf, type SurveyedColumn } from './column-types.js';
import { quoted } from './faults.js';
import type { TextFile } from './piece-reader.js';
import type { Records } from './records.js';
import type { TextOptions } from './text-options.js';

/** What a format allows besides the spellings of SQL. */
export interface Habits {
  readonly localDates?: readonly string[];
  readonly mayHaveCommas?: boolean;
  /** An integer beyond BIGINT is a number, and not a code. */
  readonly hasWideIntegers?: boolean;
}

export function spellingsOf(
  { decimalMark, datePattern, timestampFormat, thousands }: TextOptions,
  habits: Habits,
): Spellings {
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

/** Whether more rows are unlikely to change how declared columns are read. If they do, conversion reports them. */
function isSettled(surveys: readonly ColumnSurvey[]): boolean {
  const hasSureMark = surveys.some((survey) => survey.saw(SAW_SURE_MARK));
  return surveys.every(({ declaredType, readings, datePatterns }) => {
    const awaitsMark = readings === EITHER_MARK && !hasSureMark && declaredType && !isInteger(declaredType);
    return declaredType && !awaitsMark && datePatterns.length <= 1;
  });
}

export function givenType({ options, textColumns }: TextFile, name: string, index: number): SqlType | undefined {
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
    // At least a whole chunk is surveyed, so that the outcome does not depend on where the first piece ends.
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
