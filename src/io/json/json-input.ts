import type { FileInput, FileRequest } from '../files/file-input.js';
import { columnNames } from '../text/column-names.js';
import type { RecordsRequest } from '../text/records.js';
import { surveyColumns } from '../text/survey-columns.js';
import { declaredColumns, invalid, type OptionReaders, readOptions, type TextOptions } from '../text/text-options.js';
import { TextReader } from '../text/text-reader.js';
import { JsonRecords } from './json-records.js';

const OTHER_DUCKDB_OPTIONS = `convert_strings_to_integers field_appearance_threshold hive_partitioning ignore_errors
  map_inference_threshold maximum_depth maximum_object_size maximum_sample_files`;

/** Each form is told by its brackets, so these only confirm it. */
const READERS: OptionReaders<TextOptions> = {
  format: (value, name) =>
    /^(auto|array|newline_delimited|nd|unstructured)$/i.test(String(value))
      ? {}
      : invalid(name, value, "'auto', 'array', 'newline_delimited' or 'unstructured'"),
  array: () => ({}),
  records: (value, name) => (/^(auto|true)$/i.test(String(value)) ? {} : invalid(name, value, 'true')),
};

/** A row is assumed to take this many bytes when the columns are given, since the file is then not read through. */
const ASSUMED_ROW_BYTES = 100;

/** Finds the keys and their types. It keeps no linear memory and no open file. */
export async function openJson(request: FileRequest): Promise<FileInput> {
  const { source, textColumns, keyUse, heap, pacer } = request;
  const options = readOptions('JSON', request.options, READERS, OTHER_DUCKDB_OPTIONS);
  const file = { path: source.name, source, options, textColumns, keyUse };
  const declared = declaredColumns(options, request.declared);
  const arena = heap.createArena(0);
  try {
    const given = declared?.map(({ name }) => name);
    const surveyed = new JsonRecords(file, given, { heap, arena, wake: pacer.wake }, true);
    const habits = { hasWideIntegers: true };
    const { columns, rowCount } = await surveyColumns(file, surveyed, habits, declared, heap, arena, pacer);
    const keys = surveyed.names;
    const nested = surveyed.nested;
    const recordsFor = (read: RecordsRequest): JsonRecords => new JsonRecords(file, keys, read, false);
    return {
      columns: columnNames(keys).map((name, index) => ({ ...columns[index], name, unsupported: nested.get(index) })),
      estimatedRows: rowCount ?? Math.ceil(source.size / ASSUMED_ROW_BYTES),
      open: (read) => new TextReader(recordsFor(read), columns, read),
    };
  } finally {
    heap.free(arena);
  }
}
