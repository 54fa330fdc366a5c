import type { Doc } from '../entry.js';
import { doc } from '../entry.js';
import { SERIES } from './series.js';
import type { TableFunction } from './table-function.js';

function reader(names: string, doc: Doc, format: string): TableFunction {
  return {
    kind: 'table',
    names: names.split(' '),
    doc,
    signatures: ['paths, options'],
    source: { kind: 'files', format },
  };
}

export const TABLE_FUNCTIONS: readonly TableFunction[] = [
  ...SERIES,
  {
    kind: 'table',
    names: ['unnest'],
    doc: doc('The elements of a list or a series.', 'unnest([3, 1, 2])'),
    signatures: ['list'],
    source: { kind: 'list' },
  },
  reader('read_csv read_csv_auto', doc('The rows of [CSV files](csv.md).', "read_csv('a.csv')"), 'csv'),
  reader(
    'read_json read_json_auto read_ndjson read_ndjson_auto',
    doc('The objects of [JSON files](json.md).', "read_json('a.json')"),
    'json',
  ),
  reader(
    'read_parquet parquet_scan',
    doc('The rows of [Parquet files](files.md#parquet).', "read_parquet('a.parquet')"),
    'parquet',
  ),
  reader('read_arrow', doc('The rows of [Arrow files](files.md#arrow).', "read_arrow('a.arrow')"), 'arrow'),
];
