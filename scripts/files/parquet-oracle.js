import { openOracle } from '../duckdb.js';

const duckdb = await openOracle();

/** DuckDB's types that morseldb reads as another. */
const READ_AS = {
  UTINYINT: 'SMALLINT',
  USMALLINT: 'INTEGER',
  UINTEGER: 'BIGINT',
  UBIGINT: 'DECIMAL(20,0)',
  '"NULL"': 'INTEGER',
  TIMESTAMP_NS: 'TIMESTAMP',
  TIME_NS: 'TIME',
  'TIME WITH TIME ZONE': 'TIME',
};
const LACKED = /\b(UNION|VARIANT)\b/;

async function rowsOf(sql, path) {
  return (await duckdb.runAndReadAll(sql, [path])).getRows();
}

/** The casts round nanoseconds, which morseldb cuts. */
function expressionOf(column, ownType, type) {
  if (ownType === 'TIMESTAMP_NS' || ownType === 'TIME_NS')
    return `regexp_replace(${column}::VARCHAR, '(\\.\\d{6})\\d+', '\\1')::${type}::VARCHAR`;
  return `${column}::${type}::VARCHAR`;
}

export async function parquetColumns(path) {
  try {
    const described = await rowsOf('DESCRIBE FROM read_parquet(?, hive_partitioning = false)', path);
    const brotli = await rowsOf("SELECT path_in_schema FROM parquet_metadata(?) WHERE compression = 'BROTLI'", path);
    const wide = await rowsOf('SELECT name FROM parquet_schema(?) WHERE precision > 38', path);
    const columns = [];
    for (const [position, [name, ownType]] of described.entries()) {
      const type = READ_AS[ownType] ?? ownType.replace(/"NULL"|\w+/g, (part) => READ_AS[part] ?? part);
      const sql = `SELECT ${expressionOf(`#${position + 1}`, ownType, type)} FROM read_parquet(?)`;
      if (LACKED.test(type) || [...brotli, ...wide].some(([leaf]) => leaf.split(', ')[0] === name))
        columns.push({ refusal: 'UNSUPPORTED' });
      else columns.push({ select: 'c::VARCHAR', type, values: (await rowsOf(sql, path)).flat() });
    }
    return columns;
  } catch {
    return undefined;
  }
}
