import * as vg from '@uwdata/vgplot';
import { expect, test } from 'vitest';
import { attach, connector, refresh } from '../../src/connectors/mosaic.js';
import { arrays, engineOf, openForTest } from '../support/database.js';

/** Each of the six pairs of `a` in 0..1 and `b` in 0..2 occurs ten times. */
const SETUP = `
  CREATE TABLE t AS SELECT i % 2 AS a, i % 3 AS b FROM range(60) r(i);
  CREATE TABLE other (n INTEGER);
  CREATE VIEW v AS FROM t`;
const WRITE = 'INSERT INTO t VALUES (0, 0)';

/** Keeps every count that it is given. */
class Count extends vg.MosaicClient {
  shown = [];
  constructor(from, selection) {
    super(selection);
    this.from = from;
  }
  query(filter = []) {
    return vg.Query.from(this.from).select({ n: vg.count() }).where(filter);
  }
  queryResult(table) {
    this.shown.push(table.get(0).n);
    return this;
  }
}

async function openDashboard(connect = attach) {
  const db = await openForTest({}, SETUP);
  const errors = [];
  const logger = { ...console, debug: () => {}, error: (error) => errors.push(error) };
  const coordinator = new vg.Coordinator(undefined, { logger });
  const detach = connect(coordinator, db);
  const filter = vg.Selection.crossfilter();
  /** Mosaic and the refreshes both go on by turns of the event loop, so some turns without a request mean rest. */
  async function settled() {
    for (let quiet = 0; quiet < 20; quiet = coordinator.manager.pendingResults.length === 0 ? quiet + 1 : 0)
      await new Promise(setImmediate);
  }
  async function chart(from = 't') {
    const client = new Count(from, filter);
    coordinator.connect(client);
    await settled();
    return client;
  }
  async function choose(source, column, value) {
    const field = vg.column(column);
    const selected = { fields: [field], value, predicate: vg.eq(field, vg.literal(value)) };
    filter.update({ meta: { type: 'point' }, source, clients: new Set([source]), ...selected });
    await settled();
  }
  async function write(sql) {
    await db.exec(sql);
    await settled();
  }
  return { db, coordinator, filter, detach, errors, settled, chart, choose, write };
}

const byHand = (coordinator, db) => coordinator.databaseConnector(connector(db));
const tablesOfMosaic = async (db) =>
  (await arrays(db, "SELECT table_name FROM information_schema.tables WHERE table_schema = 'mosaic'")).flat();

test('charts follow the commits to what they read, through views too, and no others', async () => {
  const { chart, write, detach, errors } = await openDashboard();
  const { shown } = await chart('v');
  await write(`INSERT INTO other VALUES (1); BEGIN; ${WRITE}; ROLLBACK; DELETE FROM t WHERE a = 9; CHECKPOINT`);
  expect(shown).toEqual([60]);
  await write(WRITE);
  await write('CREATE OR REPLACE VIEW v AS FROM other');
  await write(WRITE);
  await write('INSERT INTO other VALUES (2)');
  expect(shown).toEqual([60, 61, 1, 2]);
  detach();
  await write('INSERT INTO other VALUES (3)');
  expect(shown).toEqual([60, 61, 1, 2]);
  expect((await chart('other')).shown).toEqual([3]);
  expect(errors).toEqual([]);
});

test("pre-aggregation causes no refresh, and a write drops its tables but not the application's", async () => {
  const { db, chart, choose, write, errors } = await openDashboard();
  const [source, target] = [await chart(), await chart()];
  await choose(source, 'a', 0);
  expect(await tablesOfMosaic(db)).toHaveLength(1);
  expect(target.shown).toEqual([60, 30]);
  await write(`CREATE TABLE mosaic.notes (n INTEGER); ${WRITE}`);
  expect(await tablesOfMosaic(db)).toEqual(['notes']);
  await choose(source, 'a', 1);
  await choose(source, 'a', 0);
  expect(await tablesOfMosaic(db)).toHaveLength(2);
  expect(target.shown).toEqual([60, 30, 31, 30, 31]);
  expect(errors).toEqual([]);
});

test("the chart that was brushed last keeps the other charts' filters", async () => {
  const { chart, choose, write } = await openDashboard();
  const [first, second] = [await chart(), await chart()];
  await choose(first, 'a', 0);
  await choose(second, 'b', 0);
  await write(WRITE);
  expect([first.shown.at(-1), second.shown.at(-1)]).toEqual([21, 31]);
});

test('an aggregate of aggregates is not computed from parts of its groups', async () => {
  const { coordinator, filter, chart, settled, errors } = await openDashboard();
  const largest = new Count('t', filter);
  largest.query = (where = []) => {
    const groups = vg.Query.from('t').select('a', { size: vg.count() }).where(where).groupby('a');
    return vg.Query.from(groups).select({ n: vg.max('size') });
  };
  coordinator.connect(largest);
  const [source, field] = [await chart(), vg.column('b')];
  filter.update({ meta: { type: 'point' }, source, fields: [field], value: 2, predicate: vg.lt(field, 2) });
  await settled();
  expect([largest.shown, errors]).toEqual([[30, 20], []]);
});

test('a burst gives few refreshes, and the last state is shown wherever commits fall among the requests', async () => {
  const { db, chart, choose, settled, errors } = await openDashboard();
  const [source, target] = [await chart(), await chart()];
  await Promise.all(Array.from({ length: 50 }, () => db.exec(WRITE)));
  await settled();
  expect(target.shown.at(-1)).toBe(110);
  expect(target.shown.length).toBeLessThan(25);
  for (let round = 1; round <= 12; round++) {
    await choose(source, 'a', 1);
    await db.exec(WRITE);
    const choosing = choose(source, 'a', 0);
    for (let turn = 0; turn < round % 6; turn++) await new Promise(setImmediate);
    await db.exec(WRITE);
    await Promise.all([choosing, settled()]);
    expect([source.shown.at(-1), target.shown.at(-1)]).toEqual([110 + 2 * round, 80 + 2 * round]);
  }
  expect(errors).toEqual([]);
});

test('a chart appears once its table does, and its failure makes no pre-aggregation count as a write', async () => {
  const { chart, choose, write, coordinator, settled } = await openDashboard();
  const early = new Count('later');
  coordinator.connect(early);
  const [source, target] = [await chart(), await chart()];
  await choose(source, 'a', 0);
  await settled();
  expect(target.shown).toEqual([60, 30]);
  await write('CREATE TABLE later AS FROM range(7)');
  expect(early.shown).toEqual([7]);
});

test('attach catches up with the writes before it, and survives a clear of the coordinator', async () => {
  const { db, coordinator, chart, choose, write, settled, errors } = await openDashboard(byHand);
  const [source, target] = [await chart(), await chart()];
  await choose(source, 'a', 0);
  await write(WRITE);
  attach(coordinator, db);
  coordinator.clear({ clients: false });
  await settled();
  await write(WRITE);
  expect(target.shown).toEqual([60, 30, 31, 32]);
  expect([coordinator.preaggregator.enabled, errors]).toEqual([true, []]);
});

test('charts are not left stale when an open transaction keeps the pre-aggregates from being dropped', async () => {
  const { db, coordinator, chart, choose, write, errors } = await openDashboard();
  const [source, target] = [await chart(), await chart()];
  await choose(source, 'a', 0);
  await db.exec(`SET transaction_timeout = 1; ${WRITE}`);
  await db.transaction(() => expect.poll(() => target.shown.at(-1)).toBe(31));
  await choose(source, 'a', 1);
  await choose(source, 'a', 0);
  expect(target.shown.at(-1)).toBe(31);
  expect(errors).toMatchObject([{ code: 'TRANSACTION' }]);
  await write(WRITE);
  expect([target.shown.at(-1), coordinator.preaggregator.enabled]).toEqual([32, true]);
});

test('with connector, charts change only on refresh', async () => {
  const { coordinator, chart, write } = await openDashboard(byHand);
  const { shown } = await chart();
  await write(WRITE);
  expect(shown).toEqual([60]);
  await refresh(coordinator);
  expect(shown).toEqual([60, 61]);
});

test('detaching leaves no listener behind, and bad arguments are refused', async () => {
  const { db, coordinator, chart, detach } = await openDashboard();
  const { commitListeners } = engineOf(db);
  await chart();
  const { size } = commitListeners;
  detach();
  await chart('v');
  expect(commitListeners.size).toBe(size - 1);
  expect(() => attach(db, coordinator)).toThrow('attach needs');
  expect(() => attach(coordinator, db, { interval: 1 })).toThrow('"interval" of attach');
  expect(() => connector(db, { cache: false })).toThrow('"cache" of connector');
  await expect(refresh(coordinator, { force: true })).rejects.toThrow('"force" of refresh');
});

test('a coordinator gets nested values', async () => {
  const coordinator = new vg.Coordinator(connector(await openForTest()), { logger: null });
  const table = await coordinator.query(
    "SELECT ['a', NULL] AS l, {p: [0.5::DOUBLE]::DOUBLE[1]} AS s, MAP {'k': 1} AS m",
  );
  expect(table.get(0)).toEqual({ l: ['a', null], s: { p: Float64Array.of(0.5) }, m: [['k', 1]] });
});
