import { expect, test, vi } from 'vitest';
import { MISSING_NAMES } from '../../src/functions/missing-names.js';
import { db, oracle } from '../support/differences.js';
import { askOracle } from '../support/oracle.js';

const failureOf = (sql, source = db) =>
  source.exec(sql).then(
    () => undefined,
    (error) => error,
  );
const functionsOf = (types) =>
  `SELECT DISTINCT lower(function_name) FROM duckdb_functions() WHERE function_type IN (${types})`;

test.each([
  ['function', functionsOf("'scalar', 'aggregate', 'macro'"), 'EXPLAIN SELECT "#"()'],
  ['function', functionsOf("'window'"), 'EXPLAIN SELECT "#"() OVER ()'],
  ['table function', functionsOf("'table', 'table_macro'"), 'EXPLAIN FROM "#"()'],
  ['setting', 'SELECT lower(name) FROM duckdb_settings()', 'RESET "#"'],
  ['type', "SELECT DISTINCT type_name FROM duckdb_types() WHERE type_name NOT IN ('null', 'list')", 'SELECT NULL::#'],
])('no %s of DuckDB is called unknown: %s', async (_, listing, form) => {
  const names = (await askOracle(oracle, listing)).flat().filter((name) => /^\w+$/.test(name) || form.endsWith('::#'));
  expect(names.length).toBeGreaterThan(5);
  const unknown = [];
  for (const name of names) {
    const error = await failureOf(form.replace('#', name));
    if (
      /^Unknown (function|table function|setting|type)|is neither a window/.test(error?.message) ||
      error?.code === 'INTERNAL'
    )
      unknown.push(name);
  }
  expect(unknown).toEqual([]);
});

test.each([
  ['function', 'SELECT function_name FROM duckdb_functions()'],
  ['table function', 'SELECT function_name FROM duckdb_functions()'],
  ['setting', 'SELECT name FROM duckdb_settings()'],
])("each %s that is listed by its whole name is DuckDB's", async (category, listing) => {
  const names = new Set((await askOracle(oracle, listing)).flat().map((name) => name.toLowerCase()));
  const listed = MISSING_NAMES[category].source.slice(2, -2).split('|');
  expect(listed.filter((name) => /^\w+$/.test(name) && !names.has(name))).toEqual([]);
});

test.each([
  ['SELECT VARIANT_TYPEOF(1)', 'Not supported: the function variant_typeof. (line 1, column 8)'],
  ['SELECT st_point(1, 2)', 'Not supported: the function st_point.'],
  ["FROM read_avro('a.avro')", 'Not supported: the table function read_avro. (line 1, column 6)'],
  ['SET pin_threads = true', 'Not supported: the setting pin_threads.'],
])('%s is refused by name, as the first statement too', async (sql, message) => {
  vi.resetModules();
  const support = await import('../support/database.js');
  expect(await failureOf(sql, await support.openForTest())).toMatchObject({
    code: 'UNSUPPORTED',
    message: expect.stringContaining(message),
  });
});

test.each([
  ["SELECT md6('a')", 'md5'],
  ["SELECT levenstein('a', 'b')", 'levenshtein'],
  ['SELECT stdev(1)', 'stddev'],
  ['SELECT logarithm(1)', 'log'],
  ['SELECT crc32(1)', undefined],
  ['SELECT newid()', undefined],
  ['SELECT price FROM range(1) t(amount)', undefined],
])('%s suggests %s', async (sql, suggested) => {
  const { code, message } = await failureOf(sql);
  expect([code, /Did you mean "(\w+)"/.exec(message)?.[1]]).toEqual(['BINDER', suggested]);
});
