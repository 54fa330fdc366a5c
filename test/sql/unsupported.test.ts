import { expect, test } from 'vitest';
import { openOracle } from '../support/oracle.js';
import { duckDbParses, errorOf } from './support.js';

const duckDb = await openOracle();

// `‸` marks the spot.
test.each([
  ['WITH c AS (‸DELETE FROM t RETURNING a) FROM c', 'DELETE as a WITH query'],
  ["FROM read_csv('a', names = [‸['a']])", 'option'],
  ['SELECT a ‸OPERATOR(+) b', 'OPERATOR'],
  ['SELECT ?; SELECT ‸$name', 'both named and numbered parameters in one script'],
  ['SELECT a::‸BIGNUM', 'BIGNUM'],
  ["SELECT ‸TIME_NS '10:00:00'", 'TIME_NS'],
  ['SET a = ‸1 + 1', 'setting'],
  ['EXPLAIN (‸FORMAT html) SELECT 1', 'EXPLAIN options'],
  ['CREATE TABLE t (a INT) ‸PARTITIONED BY (a)', 'PARTITIONED BY'],
  ['CREATE ‸RECURSIVE VIEW v (a) AS SELECT 1', 'RECURSIVE VIEW'],
  ['CREATE INDEX i ON t (‸lower(a))', 'expression'],
  ['COPY t TO ‸STDOUT', 'path'],
  ["COPY t FROM 'x' ‸CSV HEADER", 'without parentheses'],
])('%s', async (marked, feature) => {
  const sql = marked.replace('‸', '');
  const error = errorOf(sql);
  expect(await duckDbParses(duckDb, sql)).toBe(true);
  expect(error).toMatchObject({ code: 'UNSUPPORTED', line: 1, column: marked.indexOf('‸') + 1 });
  expect(error.message.split(' (line')[0]).toContain(feature);
});
