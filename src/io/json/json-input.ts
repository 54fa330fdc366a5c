import { JSON_LIST, JSON_NUMBER, JSON_STRING, READS_AS_NUMBER, SAW_PLACEHOLDER } from '../../bindings/generated.js';
import { TEXT_TO_JSON } from '../../expr/json/check.js';
import { MorselError } from '../../types/errors.js';
import { isNested, JSON_TYPE } from '../../types/sql-type.js';
import { JsonValues } from '../../wasm/json-values.js';
import { extensionOf } from '../files/extension.js';
import type { FileInput, FileRequest } from '../files/file-input.js';
import { keysOf } from '../files/unite-columns.js';
import { columnNames } from '../text/column-names.js';
import type { ColumnFindings } from '../text/column-survey.js';
import { columnsOf, type SurveyedColumn } from '../text/column-types.js';
import { orThrow } from '../text/faults.js';
import { givenType, spellingsOf, surveyColumns } from '../text/survey-columns.js';
import { declaredColumns } from '../text/text-options.js';
import { jsonOptionsOf } from './json-options.js';
import { JsonReader } from './json-reader.js';
import { type JsonFile, JsonRecords } from './json-records.js';
import { emptyShape, mergeInto, type Shape, typedOf } from './shape.js';
import { ShapeSurvey } from './shape-survey.js';
import { partSpellings } from './spellings.js';
import { findWrapped } from './wrapper.js';

/** A row is assumed to take this many bytes when the columns are given, since the file is then not read through. */
const ASSUMED_ROW_BYTES = 100;
const HABITS = { hasWideIntegers: true };
const COLUMN_HABITS = { ...HABITS, notation: { hasPlaceholders: true } };

interface Surveyed {
  readonly file: JsonFile;
  readonly keys: readonly string[];
  readonly columns: readonly SurveyedColumn[];
  /** There is a shape for each column that has had a list or an object, and has no given type. */
  readonly shapes: readonly (Shape | undefined)[];
  readonly estimatedRows: number;
}

interface JsonInput extends FileInput {
  readonly surveyed: Surveyed;
}

function inputOf(surveyed: Surveyed, shapes: Surveyed['shapes'] = surveyed.shapes): JsonInput {
  const { file, keys, estimatedRows } = surveyed;
  const columns = columnNames(surveyed.columns.map(({ name }) => name)).map((name, index): SurveyedColumn => {
    const [column, shape] = [surveyed.columns[index], shapes[index]];
    if (shape) return { name, ...typedOf(shape, file.options) };
    return {
      ...column,
      name,
      spelling: isNested(column.type) ? partSpellings(column.type, file.options) : column.spelling,
    };
  });
  return {
    surveyed,
    columns,
    estimatedRows,
    open: (read) => new JsonReader(new JsonRecords(file, keys, read), columns, read),
  };
}

/** Strings make text of a column of numbers, unless they are there to say that a number is missing, as "NA" is. */
function withKinds(column: ColumnFindings, kinds: number): ColumnFindings {
  if (column.declaredType || !(kinds & JSON_STRING)) return column;
  const kept = column.seen & SAW_PLACEHOLDER ? (kinds & JSON_NUMBER ? READS_AS_NUMBER : 0) : ~READS_AS_NUMBER;
  return { ...column, readings: column.readings & kept };
}

/** Finds the keys and their types. It keeps no linear memory and no open file. */
export async function openJson(request: FileRequest): Promise<FileInput> {
  const { source, textColumns, keyUse, heap, pacer } = request;
  const options = jsonOptionsOf(request.options);
  const whole = { path: source.name, source, options, textColumns, keyUse };
  const declared = declaredColumns(options, request.declared);
  if (options.isWhole && declared && declared.length > 1)
    throw new MorselError('BINDER', 'With records = false there is only one column');
  const arena = heap.createArena(0);
  try {
    const given = declared?.map(({ name }) => name);
    const mayBeWrapped = !options.isShapeGiven && !/^(jsonl|ndjson)$/.test(extensionOf(source.name));
    const file = {
      ...whole,
      wrapped: mayBeWrapped ? await findWrapped(whole, given ?? [], heap, arena, pacer) : undefined,
    };
    const records = new JsonRecords(file, given, { heap, arena, wake: pacer.wake });
    const survey = new ShapeSurvey(options, spellingsOf(options, HABITS));
    const shapes: (Shape | undefined)[] = [];
    const allKinds: number[] = [];
    const depth = options.isWhole ? 0 : 1;
    records.onColumn = (index, kinds, count, scratch) => {
      if (declared || givenType(file, records.names[index], index)) return;
      allKinds[index] |= kinds;
      if (kinds < JSON_LIST && depth < options.maxDepth) return;
      shapes[index] ??= emptyShape();
      const written = records.written(index, scratch);
      // What is malformed is an error only for a query that reads it.
      shapes[index].isIrregular ||= TEXT_TO_JSON.run(written, JSON_TYPE, false, count, scratch).failedRow >= 0;
      survey.add(shapes[index], new JsonValues(written.data, count, scratch), depth);
    };
    const found = orThrow(await surveyColumns(file, records, COLUMN_HABITS, declared, heap, arena, pacer));
    for (const [index, shape] of shapes.entries()) if (shape && allKinds[index] % JSON_LIST) shape.isIrregular = true;
    const findings = found.findings.map((column, index) => withKinds(column, allKinds[index]));
    const estimatedRows = found.rowCount ?? Math.ceil(source.size / ASSUMED_ROW_BYTES);
    return inputOf({
      file,
      keys: records.keys.keys,
      columns: columnsOf({ ...found, findings }),
      shapes,
      estimatedRows,
    });
  } finally {
    heap.free(arena);
  }
}

/** Gives a column that is nested in any of the files the type that it would have if they were one file. */
export function reconcileJson(inputs: readonly FileInput[]): FileInput[] {
  const files = (inputs as readonly JsonInput[]).map((input) => ({ ...input.surveyed, ids: keysOf(input) }));
  const merged = new Map<string, Shape>();
  for (const { ids, shapes } of files)
    shapes.forEach((shape, index) => {
      if (shape) merged.set(ids[index], mergeInto(merged.get(ids[index]) ?? emptyShape(), shape));
    });
  for (const { ids, shapes, columns } of files)
    for (const [index, id] of ids.entries()) {
      const shape = merged.get(id);
      if (shape && !shapes[index] && !columns[index].isBlank) shape.isIrregular = true;
    }
  return files.map((file) =>
    inputOf(
      file,
      file.ids.map((id) => merged.get(id)),
    ),
  );
}
