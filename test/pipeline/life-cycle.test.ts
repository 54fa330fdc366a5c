import { describe, expect, test } from 'vitest';
import { readerCountOf } from '../../src/storage/rowset.js';
import { MorselError } from '../../src/types/errors.js';
import { arrays, engineOf, openForTest } from '../support/database.js';
import { before, openWatched, sequence } from './support.js';

const SETUP = `
  CREATE TABLE t (id INTEGER PRIMARY KEY, next INTEGER, label VARCHAR);
  INSERT INTO t SELECT range, range + 1, CASE WHEN range = 150 THEN 'x' ELSE '1' END FROM range(2000);
  INSERT INTO t SELECT range, range + 1, '1' FROM range(2000, 4000);
  SET morsel_rows = 100; SET chunk_rows = 20; SET join_batch_rows = 30; SET join_method = 'index'`;
const JOIN = 'FROM t LEFT JOIN t AS other ON other.id = t.next';
const QUERIES = {
  'a join': [`SELECT t.id, other.next ${JOIN} WHERE t.id % 1000 = 0`, sequence(4).map((n) => [n * 1000, n * 1000 + 2])],
  'a limit': [`SELECT other.id ${JOIN} LIMIT 1`, [[1]]],
  'a sort of groups': [`SELECT other.label, count(*) ${JOIN} GROUP BY 1 ORDER BY 2 DESC LIMIT 1`, [['1', 3998]]],
  'a hash join': ['SELECT count(*) FROM t FULL JOIN t AS other ON other.next = t.id', [[4001]]],
  'a block nested loop': ['SELECT count(*) FROM t, range(3) WHERE t.next % 4000 < range', [[3]]],
};
const FULL_LIFE = 'prepare setFinishing close';
const STOP = new Error('stop');

/** All that a query must give back. */
function holdingsOf(db) {
  const { head, heap } = engineOf(db);
  const readers = head
    .findTable('t')
    .tablets.flat()
    .map(({ rowset }) => readerCountOf(heap, rowset));
  return { pins: head.pins, readers, used: db.memory().used };
}

async function expectToGiveBack(db, run) {
  const { used } = db.memory();
  const outcome = await run();
  expect(holdingsOf(db)).toEqual({ pins: 1, readers: [0, 0], used });
  return outcome;
}

/** Runs the query, and gives its outcome and the hooks that each operator got. `meddle` sees each operator. */
async function livesOf({ db, watcher }, sql, meddle = () => {}) {
  const controller = new AbortController();
  const operators = [];
  watcher.onOperator = (operator, { kind }, { index }) => {
    const watched = { operator, kind, index, position: operators.length, hooks: [] };
    operators.push(watched);
    meddle(watched, () => controller.abort(STOP));
    for (const hook of FULL_LIFE.split(' ')) before(operator, hook, () => watched.hooks.push(hook));
  };
  const outcome = await expectToGiveBack(db, () =>
    db.rows(sql, [], { rowMode: 'array', signal: controller.signal }).catch((error) => error),
  );
  return { outcome, operators, lives: new Set(operators.map(({ hooks }) => hooks.join(' '))) };
}

describe.each([
  [1, ''],
  [2, ''],
  [2, "SET morsel_queue = 'individual'; SET shared_scan = 'on'"],
])('on %i threads %s', (threads, settings) => {
  const open = () => openWatched(threads, `${SETUP}; ${settings}`);

  test.each(Object.keys(QUERIES))(
    'hooks fire once and all is given back, after %s succeeds or is cancelled anywhere',
    async (name) => {
      const watched = await open();
      const [sql, answer] = QUERIES[name];
      const { outcome, operators, lives } = await livesOf(watched, sql);
      expect(outcome).toEqual(answer);
      expect(lives).toEqual(new Set([FULL_LIFE]));
      expect(new Set(operators.map(({ index }) => index)).size).toBe(threads);

      for (const position of operators.keys()) {
        for (const moment of ['creation', 'prepare', 'close']) {
          const run = await livesOf(watched, sql, (made, cancel) => {
            if (made.position !== position) return;
            if (moment === 'creation') cancel();
            else before(made.operator, moment, cancel);
          });
          expect([position, moment, run.outcome, run.lives]).toEqual([position, moment, STOP, new Set([FULL_LIFE])]);
        }
      }
    },
  );

  test('a cancel in the middle finds the version pinned and the rowsets captured, and frees both', async () => {
    const watched = await open();
    const during = [];
    const { outcome, lives } = await livesOf(watched, `SELECT other.id ${JOIN}`, ({ operator, kind }, cancel) => {
      if (kind !== 'resultSink') return;
      before(operator, 'pushChunk', () => {
        during.push(holdingsOf(watched.db));
        cancel();
      });
    });
    expect([outcome, lives]).toEqual([STOP, new Set([FULL_LIFE])]);
    expect(during[0].pins).toBe(2);
    expect(Math.min(...during[0].readers)).toBeGreaterThanOrEqual(2);
  });

  test.each(sequence(threads))('an error in driver %i ends every operator once', async (failing) => {
    const fail = () => {
      throw new MorselError('CONVERSION', 'bad value');
    };
    const { outcome, lives } = await livesOf(await open(), `SELECT other.id ${JOIN}`, ({ operator, kind, index }) => {
      if (kind === 'join' && index === failing) before(operator, 'pullChunk', fail);
    });
    expect(outcome).toMatchObject({ code: 'CONVERSION', message: 'bad value' });
    expect(lives).toEqual(new Set([FULL_LIFE]));
  });

  test('when one prepare throws, the later operators of its driver get none, and all are closed', async () => {
    const sql = `SELECT other.id + 1 ${JOIN}`;
    const { outcome, operators } = await livesOf(await open(), sql, ({ operator, kind, index }) => {
      if (kind !== 'join' || index !== threads - 1) return;
      operator.prepare = () => {
        throw new MorselError('OUT_OF_MEMORY', 'no room');
      };
    });
    expect(outcome.code).toBe('OUT_OF_MEMORY');
    const others = operators.filter(({ hooks }) => hooks.join(' ') !== FULL_LIFE);
    expect(others.map(({ kind, index, hooks }) => [kind, index, hooks])).toEqual(
      ['project', threads > 1 ? 'gatherSink' : 'resultSink'].map((kind) => [
        kind,
        threads - 1,
        ['setFinishing', 'close'],
      ]),
    );
  });
});

test.each([1, 2])('real threads (%i) give all back after success, error and cancel', async (threads) => {
  // With individual queues the second morsel, which holds the bad label, is the last driver's.
  const db = await openForTest({ threads }, `${SETUP}; SET morsel_queue = 'individual'`);
  for (const [sql, answer] of Object.values(QUERIES)) {
    await expectToGiveBack(db, async () => expect(await arrays(db, sql)).toEqual(answer));
  }
  for (const sql of [`SELECT t.label::INTEGER ${JOIN}`, 'SELECT * FROM t WHERE id = 2147483647 + ?::INTEGER']) {
    const parameters = sql.includes('?') ? [1] : [];
    await expectToGiveBack(db, () => expect(db.rows(sql, parameters)).rejects.toMatchObject({ code: 'CONVERSION' }));
  }
  await expectToGiveBack(db, async () => {
    const controller = new AbortController();
    const stream = db.stream('SELECT t.id FROM t, t AS other', [], { signal: controller.signal });
    await stream.next();
    controller.abort(STOP);
    await expect(stream.next()).rejects.toBe(STOP);
  });
});
