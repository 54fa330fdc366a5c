import type { Expr } from '../../expr/expr.js';
import type { OptionValue } from '../../sql/ast.js';
import { MorselError } from '../../types/errors.js';
import type { Doc } from '../entry.js';
import { doc } from '../entry.js';
import { requireList } from '../scalar/nested/lists.js';
import { SERIES } from './series.js';
import type { TableFunction } from './table-function.js';

function reader(names: string, doc: Doc, format: string, options?: Record<string, OptionValue>): TableFunction {
  return {
    kind: 'table',
    names: names.split(' '),
    doc,
    signatures: ['paths, options'],
    source: { kind: 'files', format, options },
  };
}

function soleList(args: readonly Expr[]): Expr {
  if (args.length !== 1) throw new MorselError('BINDER', 'unnest takes one list');
  return requireList(args[0], 'unnest');
}

const WHOLE_VALUES = { records: false, maximum_depth: 0 };

export const TABLE_FUNCTIONS: readonly TableFunction[] = [
  ...SERIES,
  {
    kind: 'table',
    names: ['unnest'],
    doc: doc('The elements of a list. `WITH ORDINALITY` adds their positions.', 'unnest([3, 1, 2])'),
    signatures: ['list'],
    source: { kind: 'list', columns: 'alias', list: soleList },
  },
  reader('read_csv read_csv_auto', doc('The rows of [CSV files](csv.md).', "read_csv('a.csv')"), 'csv'),
  reader(
    'read_json read_json_auto read_ndjson read_ndjson_auto',
    doc('The objects of [JSON files](json.md).', "read_json('a.json')"),
    'json',
  ),
  reader(
    'read_json_objects read_json_objects_auto',
    doc('Each value of JSON files as it is written, in the column `json`.', "read_json_objects('a.json')"),
    'json',
    WHOLE_VALUES,
  ),
  reader(
    'read_ndjson_objects',
    doc('The same, where an array too is one value.', "read_ndjson_objects('a.jsonl')"),
    'json',
    { ...WHOLE_VALUES, format: 'newline_delimited' },
  ),
  reader(
    'read_parquet parquet_scan',
    doc('The rows of [Parquet files](files.md#parquet).', "read_parquet('a.parquet')"),
    'parquet',
  ),
  reader('read_xlsx', doc('The rows of a sheet of [Excel files](xlsx.md).', "read_xlsx('a.xlsx')"), 'xlsx'),
  reader('read_arrow', doc('The rows of [Arrow files](files.md#arrow).', "read_arrow('a.arrow')"), 'arrow'),
];
