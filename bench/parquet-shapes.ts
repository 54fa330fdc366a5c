/** A Parquet file unlike DuckDB's default, and what is asked of it. */
export interface Shape {
  readonly name: string;
  /** Its rows, from `requests`, which here is a sixth of the table of `weblog`. */
  readonly rows: string;
  readonly options?: string;
  readonly outputs: string;
}

const MIXED = { rows: 'FROM requests', outputs: 'sum(bytes), max(seen), sum(place), max(length(url)), count(phrase)' };
const WIDE_COLUMNS = Array.from({ length: 300 }, (_, at) => `c${at}`);

export const SHAPES: readonly Shape[] = [
  ...['uncompressed', 'zstd', 'gzip', 'lz4'].map((name) => ({ ...MIXED, name, options: `COMPRESSION ${name}` })),
  { ...MIXED, name: 'brotli', rows: 'FROM requests WHERE request_id % 20 = 0', options: 'COMPRESSION brotli' },
  { ...MIXED, name: 'small_groups', options: 'ROW_GROUP_SIZE 2048' },
  { ...MIXED, name: 'one_group', options: 'ROW_GROUP_SIZE 100000000' },
  { ...MIXED, name: 'version_2', options: 'PARQUET_VERSION v2' },
  {
    name: 'decimals',
    rows: 'SELECT millis::DECIMAL(9, 3) AS a, bytes::DECIMAL(18, 2) AS b, visitor::DECIMAL(30, 3) AS c FROM requests',
    outputs: 'sum(a), sum(b), sum(c)',
  },
  {
    name: 'timestamps',
    rows: 'SELECT seen::TIMESTAMP_MS AS a, seen::TIMESTAMP_NS AS b, seen::DATE AS c FROM requests',
    outputs: 'sum(second(a)), sum(second(b)), count(DISTINCT c)',
  },
  {
    name: 'nulls',
    rows: "SELECT if(status = 500, bytes, NULL) AS a, if(method = 'GET', place, NULL) AS b, phrase FROM requests",
    outputs: 'sum(a), sum(b), max(length(phrase))',
  },
  {
    name: 'nested',
    rows: 'SELECT range(place % 7) AS numbers, {bytes: bytes, method: method} AS reply FROM requests',
    outputs: 'sum(list_sum(numbers)), sum(reply.bytes)',
  },
  {
    name: 'wide',
    rows: `SELECT ${WIDE_COLUMNS.map((name, at) => `address % ${7 ** (1 + (at % 7))} AS ${name}`)} FROM requests WHERE request_id % 10 = 0`,
    options: 'ROW_GROUP_SIZE 8192',
    outputs: WIDE_COLUMNS.map((name) => `sum(${name})`).join(),
  },
  {
    name: 'many_files',
    rows: 'SELECT bytes, place, address % 300 AS part FROM requests',
    options: 'PARTITION_BY part',
    outputs: 'sum(bytes), sum(place)',
  },
];
