// What Mosaic's query builder writes, sent through a coordinator.

import { makeClient } from '@uwdata/mosaic-core';
import * as sql from '@uwdata/mosaic-sql';
import * as vg from '@uwdata/vgplot';
import { expect, test } from 'vitest';
import { attach, connector } from '../../src/connectors/mosaic.js';
import { rowTexts } from '../support/answers.js';
import { arrays, openForTest } from '../support/database.js';
import { askOracle, oracleForTest } from '../support/oracle.js';

const { Query } = sql;

const SETUP = `CREATE TABLE t AS SELECT i::INTEGER AS i, (i % 4)::INTEGER AS g, (i * i % 37)::DOUBLE AS x, 'k' || i % 3 AS s,
  [i % 2, i % 5]::INTEGER[] AS l, TIMESTAMP '2024-03-09' + INTERVAL (i) HOUR AS moment FROM range(100) r(i)`;

async function coordinatorOn(setup, connect = attach, preagg = {}) {
  const db = await openForTest({}, setup);
  const errors = [];
  const logger = { ...console, debug: () => {}, error: (error) => errors.push(error) };
  const coordinator = new vg.Coordinator(undefined, { logger, preagg });
  connect(coordinator, db);
  const rowsOf = async (query) => Array.from(await coordinator.query(query), (row) => Object.values(row));
  return { db, coordinator, errors, rowsOf };
}

const perGroup = (columns) => Query.from('t').select('g', columns).groupby('g');
const perRow = (columns) => Query.from('t').select('i', columns);
const RARE = [sql.mad, sql.kurtosis, sql.entropy, sql.skewness];
const few = new sql.FromClauseNode(
  Query.from('t')
    .select({ j: sql.mul('i', 10) })
    .where(sql.lt('i', 5)),
  'few',
);

const QUERIES = {
  'rare aggregates': perGroup(
    Object.fromEntries(RARE.map((aggregate) => [aggregate.name, sql.round(aggregate('x'), 6)])),
  ),
  'aggregates that make lists': perGroup({ a: sql.length(sql.arrayAgg('s')), b: sql.quantile('x', 0.25) }),
  lists: perRow({ a: sql.listContains('l', 1), b: sql.listHasAll('l', [0, 2]), c: sql.listHasAny('l', [3, 4]) }),
  'subscripts and slices': perRow({ a: sql.subscript('l', 2), b: sql.length(sql.slice('l', 1, 1)) }),
  unnest: Query.from('t').select({ element: sql.unnest('l') }),
  'a time zone': perRow({
    hour: sql.sql`hour(${sql.timezone('America/New_York', sql.cast('moment', 'TIMESTAMPTZ'))})::INTEGER`,
  }),
  pivot: Query.pivot(Query.from('t').select('g', 's', 'x'))
    .on('s')
    .using(sql.sum('x'))
    .groupby('g'),
  columns: Query.from('t').select({ 'top \\0': sql.max(sql.columns('^[gx]$')) }),
  'an ASOF join': Query.from(sql.asof_join('t', few, { on: sql.gte('i', 'j') })).select('i', 'j'),
  'a positional join': Query.from(sql.positional_join('t', few)).select('i', 'j'),
};

test.each(Object.keys(QUERIES))('%s', async (name) => {
  const query = String(QUERIES[name]);
  const [{ rowsOf }, oracle] = [await coordinatorOn(SETUP), await oracleForTest(`${SETUP}; SET TimeZone = 'UTC'`)];
  const expected = rowTexts(query, await askOracle(oracle, query));
  expect(expected.length).toBeGreaterThan(0);
  expect(rowTexts(query, await rowsOf(query))).toEqual(expected);
});

test('a sample has as many rows as it asks for, and a seed repeats it', async () => {
  const { db, rowsOf } = await coordinatorOn(SETUP);
  const sample = (...how) =>
    Query.from('t')
      .select('i')
      .sample(...how);
  expect(new Set((await rowsOf(sample(10))).flat()).size).toBe(10);
  expect(await rowsOf(sample(0.25, 'reservoir'))).toHaveLength(25);
  const seeded = sample(0.5, 'bernoulli', 7);
  const rows = await rowsOf(seeded);
  expect(Math.abs(rows.length - 50)).toBeLessThan(20);
  expect(await arrays(db, String(seeded))).toEqual(rows);
  expect(await rowsOf(Query.from(sql.from('t', 'u', new sql.SampleClauseNode(3))).select('i'))).toHaveLength(3);
});

test('small sketches are exact, and one of no rows is NULL', async () => {
  const { rowsOf } = await coordinatorOn(SETUP);
  const ranks = [0, 0.25, 0.5, 1];
  const cells = perGroup({ distinct: sql.hllSketch('x'), values: sql.kllSketch('i') });
  const united = (where) =>
    Query.from(cells)
      .select({
        n: sql.hllEstimate(sql.hllUnion('distinct')),
        above: sql.kllQuantile(sql.kllSketch('values'), 0.5, false),
      })
      .select(Object.fromEntries(ranks.map((rank) => [`at ${rank}`, sql.kllQuantile(sql.kllSketch('values'), rank)])))
      .where(where);
  // There are 19 squares modulo 37.
  expect(await rowsOf(united(sql.lt('g', 4)))).toEqual([[19, 50, 0, 24, 49, 99]]);
  expect(await rowsOf(united(sql.lt('g', 0)))).toEqual([new Array(6).fill(null)]);
  for (const bad of [
    sql.cpcSketch('x', 40),
    sql.cpcEstimate(sql.kllSketch('x')),
    sql.kllQuantile(sql.kllSketch('x'), 2),
  ])
    await expect(rowsOf(Query.from('t').select({ bad }))).rejects.toThrow(/size of this sketch|own kind|from 0 to 1/);
});

test.each([
  ['attach', attach],
  ['connector', (coordinator, db) => coordinator.databaseConnector(connector(db))],
])('with %s, useSketches answers a brush from a pre-aggregated table', async (_, connect) => {
  // One cell is far larger than the others, and too large for either sketch to be exact.
  const setup = `CREATE TABLE t AS SELECT CASE WHEN i < 15000 THEN 0 ELSE i % 60 END AS cell, nullif(i % 20000, 5) AS id,
    (i * 7919 % 40000)::DOUBLE AS x FROM range(40000) r(i)`;
  const { db, coordinator, errors } = await coordinatorOn(setup, connect, { useSketches: true });
  const selection = vg.Selection.crossfilter();
  const query = (filter = []) =>
    Query.from('t')
      .select({ n: sql.count('id').distinct(), half: sql.median('x'), most: sql.quantile('x', 0.9) })
      .where(filter);
  const shown = [];
  await makeClient({ coordinator, selection, query, queryResult: (table) => shown.push(table.get(0)) }).pending;
  const field = vg.column('cell');
  const predicate = vg.lt(field, 45);
  selection.update({ meta: { type: 'point' }, source: {}, fields: [field], value: 45, predicate });
  await expect.poll(() => shown).toHaveLength(2);
  const [exact] = await db.rows(String(query(predicate)));
  expect(shown[1].n / exact.n).toBeCloseTo(1, 1);
  for (const name of ['half', 'most']) expect(Math.abs(shown[1][name] - exact[name]) / 40000).toBeLessThan(0.005);
  const sketches = "SELECT count(*) FROM duckdb_columns WHERE schema_name = 'mosaic' AND data_type LIKE 'STRUCT%'";
  expect([await arrays(db, sketches), errors]).toEqual([[[2]], []]);
});
