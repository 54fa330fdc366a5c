import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseScript } from '../../src/sql/parser.js';
import { errorOf, expressionOf } from './support.js';

test('flat lists may be long', () => {
  expect(expressionOf(`a IN (${'1, '.repeat(50_000)})`).list).toHaveLength(50_000);
  expect(expressionOf(`a${' OR a = 1'.repeat(50_000)}`).args).toHaveLength(50_001);
  expect(expressionOf(`CASE${' WHEN a THEN 1 + 1'.repeat(5000)} END`).branches).toHaveLength(5000);
  expect(expressionOf(`'${"a''".repeat(1_000_000)}'`).value).toHaveLength(2_000_000);
  expect(parseScript(`VALUES ${"(-1, 'a'), ".repeat(100_000)}`)[0].statement.query.rows).toHaveLength(100_000);
  expect(parseScript('SELECT 1 + 1 FROM a, b;'.repeat(5000))).toHaveLength(5000);
});

test.each([
  ['SELECT ', '(', '1', ')', 250],
  ['SELECT ', 'f(', '1', ')', 250],
  ['SELECT ', 'NOT ', 'a', '', 250],
  ['SELECT ', '- ', 'a', '', 250],
  ['SELECT ', 'a IN (', '1', ')', 250],
  ['SELECT ', 'CASE WHEN a THEN ', '1', ' END', 250],
  ['SELECT ', 'EXISTS (SELECT ', '1', ')', 120],
  ['', '(', 'SELECT 1', ')', 250],
  ['FROM ', '(FROM ', 't', ')', 80],
  ['FROM ', '(', 't', ')', 250],
  ['FROM t', ' JOIN t', '', ' ON a', 250],
  ['SELECT ', '', '1', ' + 1', 990],
  ['SELECT ', '', '1', '::INT', 990],
  ['SELECT ', '', '1', ' IS NOT NULL', 490],
  ['FROM ', '', 't', ', t', 990],
  ['FROM ', '', 't', ' JOIN t ON a = b', 990],
])('depth is bounded: %s%s%s%s', (start, open, middle, close, allowed) => {
  const sql = (depth) => start + open.repeat(depth) + middle + close.repeat(depth);
  expect(errorOf(sql(allowed))).toBeUndefined();
  expect(errorOf(sql(1001)).code).toBe('LIMIT');
  expect(errorOf(sql(20_000)).code).toBe('LIMIT');
});

test('chains add up along a path of the tree, but not side by side', () => {
  const chain = ' + 1'.repeat(600);
  expect(errorOf(`SELECT (1${chain})${chain}`).code).toBe('LIMIT');
  expect(errorOf(`SELECT 1 + f(1${chain})${chain}`).code).toBe('LIMIT');
  expect(errorOf(`SELECT (1${chain}) * (1${chain})`)).toBeUndefined();
});

test('mutated SQL gives a tree, or a MorselError with a position', () => {
  const scripts = [
    `SELECT DISTINCT t.*, -a::DECIMAL(5, 2) AS "x", count(*), CASE WHEN b IS NOT NULL THEN 'y' ELSE ? END FROM t
     LEFT JOIN (VALUES (1.5e3)) v(k) USING (k), read_csv('f', header = true) WHERE a NOT IN (SELECT $1) /* c */
     AND b BETWEEN DATE '1' AND 2 GROUP BY 1 HAVING EXISTS (FROM u) ORDER BY a DESC NULLS FIRST LIMIT 1 OFFSET 2`,
    'CREATE TABLE IF NOT EXISTS t (a INT NOT NULL, CONSTRAINT k PRIMARY KEY (a)); CREATE INDEX i ON t (a); DROP TABLE t',
    "EXPLAIN ANALYZE INSERT INTO t (a) VALUES (1); COPY t FROM 'f' (HEADER, FORMAT csv); SET a TO b; RESET a -- d",
    "PRAGMA table_info('t'); CALL f(1); SHOW TABLES FROM a.b; VACUUM ANALYZE t (a); BEGIN READ ONLY; PRAGMA a = 1",
  ].map((sql) => sql.match(/\w+\s*|\S\s*/g));
  const piece = fc.oneof(
    fc.constant(''),
    fc.constantFrom(...scripts.flat()),
    fc.string({ unit: 'binary', maxLength: 2 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 1, 2, 1000), piece), { minLength: 1, maxLength: 3 });
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.constantFrom(...scripts), edits, (script, changes) => {
      const pieces = [...script];
      for (const [at, removed, added] of changes) pieces.splice(at % pieces.length, removed, added);
      const error = errorOf(pieces.join(''));
      outcomes.add(error?.code ?? 'tree');
      return !error || (error.line >= 1 && error.column >= 1);
    }),
    { seed: 1, numRuns: 10_000 },
  );
  expect([...outcomes].sort()).toEqual(['BINDER', 'SYNTAX', 'UNSUPPORTED', 'tree']);
});
