import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseScript } from '../../src/sql/parser.js';
import { typeText } from '../../src/types/sql-type.js';
import { askOracle, openOracle } from '../support/oracle.js';
import { duckDbParses, errorOf, expressionOf, print } from './support.js';

const duckDb = await openOracle();

test.each([
  ["'it''s'", "'it''s'"],
  ["'a' -- note\n 'b'", "'ab'"],
  ["'-- /* ;'", "'-- /* ;'"],
  ['1 /* a /* b */ c */ +-- d\n2', '(1 + 2)'],
  ['"a ""b"""."select"', 'a "b".select'],
  ['t.from + größe + ın + a$b', '(((t.from + größe) + ın) + a$b)'],
  ['a\u00a0+\u3000b', '(a + b)'],
  ['f(1e3, .5, 1., 1_000, 1.5E-2,)', 'f(1e3, .5, 1., 1000, 1.5E-2)'],
  ['-2147483648', '(-2147483648)'],
  ['- -1', '(- (-1))'],
  ['-1::INT', '(- CAST(1 AS INTEGER))'],
  ['+a*-b', '((+ a) * (- b))'],
  ['a<-1 OR a!=1 OR a==1', '((a < (-1)) OR (a <> 1) OR (a = 1))'],
  ['a AND b AND c OR d', '((a AND b AND c) OR d)'],
  ['a IS TRUE', '(CAST(a AS BOOLEAN) IS NOT DISTINCT FROM true)'],
  ['a IS NOT FALSE', '(CAST(a AS BOOLEAN) IS DISTINCT FROM false)'],
  ['a ISNULL NOTNULL', '(NOT ((a IS NULL) IS NULL))'],
  ['a NOT IN (1, NULL,)', '(NOT (a IN (1, NULL)))'],
  ['a IN ((SELECT 1))', '(a = ANY <select>)'],
  ['a IN ((SELECT 1), 2)', '(a IN (<select>, 2))'],
  ['((SELECT 1) + 1)', '(<select> + 1)'],
  ['a + 1 < SOME (SELECT 1)', '((a + 1) < ANY <select>)'],
  ['a < ALL (SELECT 1)', '(NOT (a >= ANY <select>))'],
  ['a IN (VALUES (1))', '(a = ANY <values>)'],
  ['NOT EXISTS (FROM t)', '(NOT EXISTS <select>)'],
  ['CASE a WHEN 1 THEN 2 WHEN 3 THEN 4 END', 'CASE a WHEN 1 THEN 2 WHEN 3 THEN 4 END'],
  ['CASE WHEN a THEN 1 ELSE 2 END', 'CASE WHEN a THEN 1 ELSE 2 END'],
  ['try_cast(a AS long)', 'TRY_CAST(a AS BIGINT)'],
  ["DATE '2024-01-01'", "CAST('2024-01-01' AS DATE)"],
  ["decimal(5, 2) '1'", "CAST('1' AS DECIMAL(5,2))"],
  ["timestamp without time zone 'x'", "CAST('x' AS TIMESTAMP)"],
  ['COUNT(*) + Sum(DISTINCT a) + min(ALL a) + pi()', '(((count(*) + sum(DISTINCT a)) + min(a)) + pi())'],
  ['left(date, year)', 'left(date, year)'],
])('%j', (text, printed) => {
  expect(print(expressionOf(text))).toBe(printed);
});

test('parameters are numbered through the script', () => {
  const script = parseScript("SELECT f(?, '?', ?); SELECT 1; SELECT f(?, $1); SELECT $2");
  expect(script.map(({ parameterCount }) => parameterCount)).toEqual([2, 0, 3, 2]);
  expect(print(script[2].statement.query.items[0].expression)).toBe('f($3, $1)');
});

test('each type that DuckDB lists is the same type or is unsupported', async () => {
  const listed = await duckDb.runAndReadAll(
    "SELECT DISTINCT type_name FROM duckdb_types() WHERE type_name NOT IN ('null', 'type', 'array', 'list', 'struct', 'row', 'tuple', 'map', 'enum')",
  );
  const spelled = [
    'DOUBLE PRECISION',
    'CHAR(3)',
    'CHARACTER VARYING(3)',
    'NUMERIC(7)',
    'DECIMAL(38, 38)',
    '"int"',
    'INT[][2]',
    'STRUCT(a INT, "b c" TEXT ARRAY)',
    'ROW(a INT)',
    "ENUM('a', 'b')",
    'MAP(TEXT, TUPLE(INT, DATE))',
  ];
  const parsed = [];
  for (const name of [...listed.getRows().flat(), ...spelled]) {
    const error = errorOf(`SELECT NULL::${name}`);
    if (error) {
      expect(error.code, name).toBe('UNSUPPORTED');
    } else {
      const [[expected]] = await askOracle(duckDb, `SELECT typeof(NULL::${name})`);
      expect(typeText(expressionOf(`NULL::${name}`).type), name).toBe(expected);
      parsed.push(name);
    }
  }
  expect(parsed).toEqual(expect.arrayContaining([...spelled, 'int1', 'int8', 'long', 'string', 'datetime', 'decimal']));
});

test('a keyword is a name wherever DuckDB lets it be one', async () => {
  const keywords = (await askOracle(duckDb, 'SELECT keyword_name FROM duckdb_keywords()')).flat();
  const places = [
    'CREATE TABLE % (% INT, PRIMARY KEY (%))',
    'SELECT t.%, 1 AS % FROM t',
    'SELECT %, %.a, sum(%), (%) FROM % WHERE % = 1 GROUP BY % ORDER BY % DESC',
    'SELECT 1 FROM t %, u AS x(%)',
    'INSERT INTO % (%) VALUES (1)',
    'SELECT a %, b',
  ];
  const refused = [];
  for (const sql of places.flatMap((place) => keywords.map((keyword) => place.replaceAll('%', keyword)))) {
    if (errorOf(sql) && (await duckDbParses(duckDb, sql))) refused.push(sql);
  }
  expect(keywords.length).toBeGreaterThan(400);
  // DuckDB takes this for an alias, though it is far more likely an unfinished BETWEEN.
  expect(refused).toEqual(['SELECT a between, b']);
});

test('operators without parentheses give what DuckDB gives', async () => {
  const operand = fc
    .tuple(fc.constantFrom('', '', '', '', '- ', '+ ', 'NOT '), fc.constantFrom('a', 'b', 'c', '0', '1', '2', 'NULL'))
    .map((parts) => parts.join(''));
  const infix = fc.constantFrom(
    ...'+,-,*,/,//,%,||,=,<>,<,>=,AND,OR,LIKE,NOT LIKE,IS DISTINCT FROM,IS NOT DISTINCT FROM'.split(','),
    ...['BETWEEN 0 AND', 'NOT BETWEEN b - 1 AND'],
  );
  const postfix = fc.constantFrom(
    ...'IS NULL,NOTNULL,NOT NULL,IS TRUE,IS NOT FALSE,IN (1),NOT IN (0),::INT'.split(','),
  );
  const step = fc.oneof({ arbitrary: fc.tuple(infix, operand).map((parts) => parts.join(' ')), weight: 3 }, postfix);
  const samples = fc.sample(fc.tuple(operand, fc.array(step, { minLength: 2, maxLength: 4 })), {
    seed: 1,
    numRuns: 1200,
  });
  await duckDb.run(
    'CREATE TABLE t AS FROM (VALUES (0), (3), (NULL)) x(a), (VALUES (1), (2)) y(b), (VALUES (0), (-5)) z(c)',
  );
  const evaluate = (text) =>
    duckDb.runAndReadAll(`SELECT ${text} FROM t ORDER BY a, b, c`).then(
      (result) => result.getRows(),
      () => undefined,
    );
  let compared = 0;
  for (const text of samples.map((parts) => parts.flat().join(' '))) {
    const expected = await evaluate(text);
    if (!expected) continue;
    expect(await evaluate(print(expressionOf(text))), text).toEqual(expected);
    compared++;
  }
  expect(compared).toBeGreaterThan(400);
});
