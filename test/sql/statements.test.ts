import { expect, test } from 'vitest';
import { parseScript } from '../../src/sql/parser.js';
import { outline, print } from './support.js';

const statementOf = (sql) => outline(parseScript(sql)[0].statement);
const column = (name) => ({ kind: 'column', name });
const number = (text) => ({ kind: 'number', text });
const table = (name) => ({ kind: 'table', name });
const selectAll = (from) => ({
  kind: 'select',
  distinct: false,
  items: [{ kind: 'star' }],
  from,
  groupBy: [],
  orderBy: [],
});
const values = { kind: 'values', rows: [[number('1')], [number('2')]] };

test('empty statements are skipped', () => {
  expect(parseScript(' -- nothing')).toEqual([]);
  expect(parseScript(';;SELECT 1;; /**/ ;SELECT 2;').map(({ statement }) => statement.at)).toEqual([2, 19]);
});

test('every clause of a SELECT', () => {
  const { query } = statementOf(`SELECT DISTINCT *, t.*, ( a ) /**/ x, b AS from, FROM t WHERE c GROUP BY d, e, HAVING f
    ORDER BY g, h DESC, i ASC NULLS FIRST, j DESC NULLS LAST OFFSET 2 ROWS LIMIT 1`);
  expect(query).toEqual({
    kind: 'select',
    distinct: true,
    items: [
      { kind: 'star' },
      { kind: 'star', table: 't' },
      { kind: 'expression', expression: column('a'), alias: 'x', text: '( a )' },
      { kind: 'expression', expression: column('b'), alias: 'from', text: 'b' },
    ],
    from: table('t'),
    where: column('c'),
    groupBy: [column('d'), column('e')],
    having: column('f'),
    orderBy: [
      { expression: column('g') },
      { expression: column('h'), descending: true },
      { expression: column('i'), descending: false, nullsFirst: true },
      { expression: column('j'), descending: true, nullsFirst: false },
    ],
    limit: number('1'),
    offset: number('2'),
  });
});

test.each([
  ['FROM t', selectAll(table('t'))],
  ['((FROM t LIMIT ALL))', selectAll(table('t'))],
  ['FROM t SELECT * WHERE a', { ...selectAll(table('t')), where: column('a') }],
  ['VALUES (1,), (2),', values],
  ['VALUES (1), (2) LIMIT 1', { ...selectAll({ kind: 'subquery', query: values }), limit: number('1') }],
  ['(VALUES (1), (2)) OFFSET 1', { ...selectAll({ kind: 'subquery', query: values }), offset: number('1') }],
  [
    'FROM range(3) r(i)',
    selectAll({
      kind: 'function',
      name: 'range',
      args: [number('3')],
      hasOrdinality: false,
      alias: { name: 'r', columns: ['i'] },
    }),
  ],
])('%s', (sql, query) => {
  expect(statementOf(sql)).toEqual({ kind: 'query', query });
});

function printFrom(node) {
  if (node.kind !== 'join') return `${node.name?.text ?? node.kind}${node.alias ? `=${node.alias.name.text}` : ''}`;
  const condition = node.on ? ` on ${print(node.on)}` : node.using ? ` using ${outline(node.using)}` : '';
  return `(${printFrom(node.left)} ${node.type} ${printFrom(node.right)}${condition})`;
}

test.each([
  ['a, b JOIN c ON x, d', '((a inner (b inner c on x)) inner d)'],
  ['a CROSS JOIN b LEFT OUTER JOIN c USING (x, y)', '((a inner b) left c using x,y)'],
  ['a SEMI JOIN b ON x ANTI JOIN c AS d ON y', '((a semi b on x) anti c=d on y)'],
  ['a RIGHT JOIN (b INNER JOIN c ON x) ON y', '(a right (b inner c on x) on y)'],
  ['a LEFT JOIN b JOIN c ON x ON y', '(a left (b inner c on x) on y)'],
  ['((SELECT (1)) s JOIN b ON x)', '(subquery=s inner b on x)'],
  ['((SELECT 1) LIMIT 1) s', 'subquery=s'],
  ["VALUES (1), (2) v(a), 'x.csv' f", '(subquery=v inner file=f)'],
])('FROM %s', (from, printed) => {
  expect(printFrom(parseScript(`FROM ${from}`)[0].statement.query.from)).toBe(printed);
});

test('files are listed by statement, as the very nodes of the tree', () => {
  const [first, second] = parseScript(`FROM 'a.csv' WHERE EXISTS (
    FROM READ_CSV_AUTO('b', Header = false, delim := ';', skip => -1, encoding = 'latin')); COPY t FROM 'c'`);
  const options = Object.entries({ header: false, delim: ';', skip: -1, encoding: 'latin' });
  expect(outline(first.files)).toEqual([
    { paths: ['a.csv'], options: [] },
    { paths: ['b'], reader: 'READ_CSV_AUTO', options: options.map(([name, value]) => ({ name, value })) },
  ]);
  expect(first.files[0]).toBe(first.statement.query.from.file);
  expect(second.files).toEqual([]);
});

const a = { name: 'a', type: { name: 'INTEGER' }, notNull: false };
const b = { name: 'b', type: { name: 'VARCHAR' }, notNull: true };
const created = { name: 't', ifNotExists: false, orReplace: false };

test.each([
  [
    'CREATE OR REPLACE TEMP TABLE t (a INT NULL PRIMARY KEY, b TEXT NOT NULL,)',
    {
      kind: 'createTable',
      ...created,
      orReplace: true,
      columns: [a, b],
      constraints: [{ kind: 'primaryKey', columns: ['a'] }],
    },
  ],
  [
    'CREATE TABLE t (a INT, CONSTRAINT k PRIMARY KEY (b, a), b TEXT CONSTRAINT n NOT NULL)',
    {
      kind: 'createTable',
      ...created,
      columns: [a, b],
      constraints: [{ kind: 'primaryKey', name: 'k', columns: ['b', 'a'] }],
    },
  ],
  [
    'CREATE TABLE IF NOT EXISTS t AS (VALUES (1), (2))',
    { kind: 'createTableAs', columns: [], ...created, ifNotExists: true, query: values },
  ],
  [
    'CREATE INDEX IF NOT EXISTS i ON t (a, b DESC)',
    { kind: 'createIndex', isUnique: false, name: 'i', ifNotExists: true, table: 't', columns: ['a', 'b'] },
  ],
  ['DROP TABLE t', { kind: 'drop', others: [], cascades: false, object: 'table', name: 't', ifExists: false }],
  ['DROP INDEX IF EXISTS i', { kind: 'drop', others: [], cascades: false, object: 'index', name: 'i', ifExists: true }],
  [
    'INSERT INTO t (a) VALUES (1), (2)',
    { kind: 'insert', isByName: false, returning: [], table: 't', columns: ['a'], query: values },
  ],
  [
    'INSERT INTO t (FROM u)',
    { kind: 'insert', isByName: false, returning: [], table: 't', columns: [], query: selectAll(table('u')) },
  ],
  [
    "COPY t (a) FROM 'x' WITH (HEADER, FORMAT CSV, NULL '-')",
    {
      kind: 'copyFrom',
      table: 't',
      columns: ['a'],
      file: {
        paths: ['x'],
        format: 'csv',
        options: [
          { name: 'header', value: true },
          { name: 'null', value: '-' },
        ],
      },
    },
  ],
  ['EXPLAIN ANALYZE VALUES (1), (2)', { kind: 'explain', analyze: true, statement: { kind: 'query', query: values } }],
  ['EXPLAIN (VALUES (1), (2))', { kind: 'explain', analyze: false, statement: { kind: 'query', query: values } }],
  ['SET a = 3', { kind: 'set', name: 'a', value: 3 }],
  ['SET a TO index', { kind: 'set', name: 'a', value: 'index' }],
  ['SET a = on', { kind: 'set', name: 'a', value: 'on' }],
  ['SET GLOBAL a = false', { kind: 'set', name: 'a', value: false }],
  ['SET a TO DEFAULT', { kind: 'set', name: 'a' }],
  ['RESET a', { kind: 'set', name: 'a' }],
])('%s', (sql, statement) => {
  expect(statementOf(sql)).toEqual(statement);
});
