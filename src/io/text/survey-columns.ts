import { READS_WITH_COMMA, READS_WITH_POINT } from '../../bindings/generated.js';
import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import { type Column, isInteger, type SqlType, VARCHAR } from '../../types/sql-type.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import type { Pacer } from '../files/pacer.js';
import { ColumnSurvey, EITHER_MARK, type Spellings, storeSpellings } from './column-survey.js';
import type { Survey } from './column-types.js';
import { isFault, quoted, type TextFault } from './faults.js';
import type { Notation } from './notation.js';
import type { TextFile } from './piece-reader.js';
import type { Records } from './records.js';
import type { TextOptions } from './text-options.js';

/** What a format allows besides the spellings of SQL. */
export interface Habits {
  readonly localDates?: readonly string[];
  /** What separates the fields of a format that may have decimal commas. */
  readonly delimiter?: string;
  readonly notation?: Notation;
  /** An integer beyond BIGINT is a number, and not a code. */
  readonly hasWideIntegers?: boolean;
  /** Even declared columns are surveyed to the end of the file. */
  readonly readsThrough?: boolean;
}

export function spellingsOf({ decimalMark, datePattern, timestampFormat }: TextOptions, habits: Habits): Spellings {
  const { localDates = [], delimiter, notation = {}, hasWideIntegers } = habits;
  const marksIf = (mayHaveCommas?: boolean): number =>
    decimalMark === ',' ? READS_WITH_COMMA : !decimalMark && mayHaveCommas ? EITHER_MARK : READS_WITH_POINT;
  return {
    marks: marksIf(delimiter === ';' || notation.hasFigures),
    declaredMarks: marksIf(delimiter === ';'),
    datePatterns: datePattern ? [datePattern, '%F'] : ['%F', ...localDates],
    timestampFormat,
    hasWideIntegers,
    notation,
  };
}

/** Whether more rows are unlikely to change how declared columns are read. If they do, conversion reports them. */
function isSettled(surveys: readonly ColumnSurvey[]): boolean {
  if (!surveys.every(({ declaredType }) => declaredType)) return false;
  const columns = surveys.map(({ findings }) => findings);
  const hasMark = columns.some(({ mark }) => mark);
  return columns.every(({ declaredType, readings, datePatterns, doubt }) => {
    const awaitsMark = readings === EITHER_MARK && !hasMark && (doubt || (declaredType && !isInteger(declaredType)));
    return !awaitsMark && datePatterns.length <= 1;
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
 * Finds what suits each column, and closes the records. Inferred types take the whole file, and then `rowCount`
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
): Promise<Survey | TextFault> {
  const { names } = records;
  // Names that are not there at the start turn up in the rows, any of which may bring another.
  const hasAllNames = names.length > 0;
  const [storage, batch, scratch] = [0, 1, 2].map(() => new Scratch(heap, arena));
  const spellings = spellingsOf(file.options, habits);
  const surveys: ColumnSurvey[] = [];
  let rowCount = 0;
  try {
    const stored = storeSpellings(spellings, storage);
    const addSurveys = (): void => {
      for (let index = surveys.length; index < names.length; index++) {
        const type = declared?.[index].type ?? givenType(file, names[index], index);
        surveys.push(new ColumnSurvey(index, type, stored));
      }
    };
    addSurveys();
    // At least a whole chunk is surveyed, so that the outcome does not depend on where the first piece ends.
    const leastRows = !hasAllNames || habits.readsThrough ? Infinity : isSettled(surveys) ? 0 : MAX_CHUNK_ROWS;
    while (!records.isDone && (rowCount < leastRows || !isSettled(surveys))) {
      await pacer.untilReady(records);
      batch.reset();
      const count = records.read(batch, MAX_CHUNK_ROWS);
      if (isFault(count)) return count;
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
  return {
    names,
    findings: surveys.map(({ findings }) => findings),
    options: file.options,
    notation: spellings.notation,
    delimiter: habits.delimiter,
    rowCount: records.isDone ? rowCount : undefined,
  };
}
