import type { OptionValue } from '../../sql/ast.js';
import { flag, invalid, type OptionReaders, readOptions, type TextOptions } from '../text/text-options.js';

export interface JsonOptions extends TextOptions {
  /** Whether each value is a row of one column, where otherwise each key of an object is a column. */
  readonly isWhole: boolean;
  /** Whether an array that starts the file is one such value, and does not hold them. */
  readonly keepsArrays: boolean;
  /** Whether an option says what the rows are, so that an object around them is not looked for. */
  readonly isShapeGiven?: boolean;
  /** Values at this depth are JSON. The row has the depth 0. */
  readonly maxDepth: number;
  /** Objects are a MAP if they have on average less than this part of all their keys. */
  readonly fieldAppearance: number;
  /** They are also one if they have this many keys, and their values are of one kind. */
  readonly mapKeys: number;
}

const DEFAULTS: JsonOptions = {
  isWhole: false,
  keepsArrays: false,
  maxDepth: Infinity,
  fieldAppearance: 0.1,
  mapKeys: 200,
};

const OTHER_DUCKDB_OPTIONS = 'convert_strings_to_integers';

/** A count, where -1 stands for no limit. */
function limit(value: OptionValue, name: string): number {
  return /^\d+$/.test(String(value)) ? Number(value) : value === -1 ? Infinity : invalid(name, value, 'a count or -1');
}

const READERS: OptionReaders<JsonOptions> = {
  // Objects are told by their brackets, whatever this says.
  format: (value, name) =>
    /^(auto|array|newline_delimited|nd|unstructured)$/i.test(String(value))
      ? { keepsArrays: !/^a/i.test(String(value)) }
      : invalid(name, value, "'auto', 'array', 'newline_delimited' or 'unstructured'"),
  records: (value, name) => ({ isWhole: !/^auto$/i.test(String(value)) && !flag(value, name) }),
  maximum_depth: (value, name) => ({ maxDepth: limit(value, name) }),
  map_inference_threshold: (value, name) => ({ mapKeys: limit(value, name) }),
  field_appearance_threshold: (value, name) =>
    Number(value) >= 0 && Number(value) <= 1 ? { fieldAppearance: Number(value) } : invalid(name, value, 'from 0 to 1'),
  // Buffers grow as needed, and every file is looked at.
  'array maximum_object_size maximum_sample_files': () => ({}),
};

export function jsonOptionsOf(given: ReadonlyMap<string, OptionValue>): JsonOptions {
  const isShapeGiven = ['format', 'records'].some((name) => !/^auto$/i.test(String(given.get(name) ?? 'auto')));
  return { ...DEFAULTS, ...readOptions('JSON', given, READERS, OTHER_DUCKDB_OPTIONS), isShapeGiven };
}
