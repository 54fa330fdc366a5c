import { tableFromArrays, tableToIPC } from 'apache-arrow';
import { expect, test, vi } from 'vitest';
import { BUILT_INS } from '../../src/functions/catalog.js';
import type { Database, ScanRequest } from '../../src/index.js';
import { READ_FUNCTION } from '../../src/sql/parse-file.js';
import { failure } from '../io/files/support.js';
import { arrays, openForTest } from '../support/database.js';

const PAIR = { id: 'BIGINT', name: 'VARCHAR' };

/** Makes `f()`, whose rows never end, and tells what it has been through. */
function endless(
  db: Database,
  itemOf: (n: number) => object,
): { yields: number; hasEnded: boolean; signal?: AbortSignal } {
  const state: ReturnType<typeof endless> = { yields: 0, hasEnded: false };
  db.createTableFunction('f', {
    columns: { id: 'BIGINT' },
    async *scan({ signal }) {
      state.signal = signal;
      try {
        for (;;) yield itemOf(state.yields++);
      } finally {
        state.hasEnded = true;
      }
    },
  });
  return state;
}

test('a scan yields whatever insert takes, in any mix', async () => {
  const db = await openForTest({ threads: 2 });
  db.createTableFunction('read_mixed', {
    columns: PAIR,
    async *scan() {
      yield { id: 1, name: 'a' };
      yield { ID: 2n };
      yield [];
      yield [{ name: 'c', id: '3', extra: true }];
      yield { id: new Int32Array([4]), name: ['d'] };
      yield tableFromArrays({ id: new Float64Array([5]), name: ['e'] });
      yield tableToIPC(tableFromArrays({ id: new Int8Array([6]) }));
      yield new Set([{ id: 7, name: 'g' }]);
      yield { id: 8, name: 'h' };
    },
  });
  db.createTableFunction('plain_scan', { columns: PAIR, scan: async () => [{ id: 9, name: 'i' }] });
  const sql = 'SELECT list(id), list(name) FROM (FROM read_mixed() UNION ALL FROM plain_scan())';
  expect(await arrays(db, sql)).toEqual([
    [
      [1, 2, 3, 4, 5, 6, 7, 8, 9],
      ['a', null, 'c', 'd', 'e', null, 'g', 'h', 'i'],
    ],
  ]);
});

test('its arguments are cast and may be parameters, and each run scans anew', async () => {
  const db = await openForTest({}, "CREATE TABLE t AS SELECT 2 AS id, 'local' AS kind");
  const seen: unknown[] = [];
  db.createTableFunction<[number, Date | null]>('upto', {
    args: ['BIGINT', 'DATE'],
    columns: PAIR,
    *scan({ args }) {
      seen.push(args);
      for (let id = 1; id <= args[0]; id++) yield { id, name: `n${id}` };
    },
  });
  const statement = await db.prepare("SELECT u.name, kind FROM upto(? + 1, '2020-01-02') u JOIN t USING (id)");
  await db.exec('EXPLAIN FROM upto(1, NULL); CREATE VIEW v AS FROM upto(5000, NULL)');
  expect(seen).toEqual([]);
  expect([await statement.rows([0]), await statement.rows([1])]).toEqual([[], [{ name: 'n2', kind: 'local' }]]);
  expect(await arrays(db, 'SELECT count(*), sum(id) FROM v')).toEqual([[5000, 12_502_500]]);
  const day = new Date('2020-01-02');
  expect(seen).toEqual([
    [1, day],
    [2, day],
    [5000, null],
  ]);
  await expect(db.rows('FROM upto(1)')).rejects.toMatchObject(failure('BINDER', 'upto(BIGINT, DATE)'));
  await expect(db.rows('FROM t, upto(t.id, NULL)')).rejects.toMatchObject(failure('BINDER', 'must be a constant'));
});

test.each([
  ['SELECT count(*) FROM f()', 'id', []],
  ['SELECT name FROM f() WHERE 3 < id AND id <= 1 + 8', 'id name', ['id > 3', 'id <= 9']],
  [
    "SELECT 1 FROM f() WHERE name IN ('a', 'b', NULL) AND price = 19.99",
    'name price',
    ['name IN ["a","b"]', 'price = 19.99'],
  ],
  ["SELECT 1 FROM f() WHERE seen IS NULL AND name <> 'a'", 'name seen', ['seen IS NULL', 'name IS NOT NULL']],
  ["SELECT 1 FROM f() WHERE seen >= DATE '2020-01-02'", 'seen', ['seen >= "2020-01-02T00:00:00.000Z"']],
  ["SELECT 1 FROM f() WHERE seen < '2020-01-02 00:00:00.0005'", 'seen', ['seen IS NOT NULL']],
  ['SELECT 1 FROM f() WHERE price < 1234567890123456.78', 'price', ['price IS NOT NULL']],
  ["SELECT 1 FROM f() WHERE name COLLATE nocase = 'a' OR id = 1", 'id name', []],
  ["SELECT 1 FROM f() WHERE name COLLATE nocase = 'a'", 'name', []],
  ['SELECT id FROM (FROM f() LIMIT 5) WHERE id = 1', 'id', []],
])('%s gives its hints', async (sql, columns, filters) => {
  const db = await openForTest();
  const scan = vi.fn((_: ScanRequest) => []);
  db.createTableFunction('f', { columns: { ...PAIR, price: 'DECIMAL(18, 2)', seen: 'TIMESTAMP' }, scan });
  await db.exec(sql);
  const [[request]] = scan.mock.calls;
  const texts = request.filters.map(({ column, operator, value }) =>
    [column, operator, JSON.stringify(value)].join(' ').trim(),
  );
  expect([request.columns.join(' '), texts.sort(), request.signal.aborted]).toEqual([columns, filters.sort(), false]);
});

test('a scan that obeys its hints gives the rows of one that ignores them', async () => {
  const db = await openForTest();
  const rows = [null, -2, 0, 1, 2, 3].map((n) => ({ n, d: n && n / 4 }));
  const TESTS: Record<string, (cell: number, value: never) => boolean> = {
    '=': (cell, value) => cell === value,
    '<': (cell, value) => cell < value,
    '<=': (cell, value) => cell <= value,
    '>': (cell, value) => cell > value,
    '>=': (cell, value) => cell >= value,
    IN: (cell, values: number[]) => values.includes(cell),
    'IS NOT NULL': () => true,
  };
  const passes = (
    row: Record<string, number | null>,
    { column, operator, value }: ScanRequest['filters'][0],
  ): boolean => (row[column] === null ? operator === 'IS NULL' : TESTS[operator]?.(row[column], value as never));
  const columns = { n: 'INTEGER', d: 'DECIMAL(4, 2)' };
  db.createTableFunction('ignores', { columns, scan: () => rows });
  db.createTableFunction('obeys', {
    columns,
    scan: ({ filters }) => rows.filter((row) => filters.every((filter) => passes(row, filter))),
  });
  for (const column of ['n', 'd'])
    for (const test of [
      '= ?',
      '< ?',
      '>= ?',
      '<> ?',
      'IN (?, 1)',
      'NOT IN (?, 1)',
      'IS DISTINCT FROM ?',
      'IS NOT DISTINCT FROM ?',
    ])
      for (const value of [null, 0, 0.5, 0.251, 1.5, 2n ** 40n]) {
        const of = (name: string): Promise<unknown> => db.rows(`FROM ${name}() WHERE ${column} ${test}`, [value]);
        expect(await of('obeys'), `${column} ${test} ${value}`).toEqual(await of('ignores'));
      }
});

test.each<[string, (n: number) => object, number]>([
  ['rows', (id) => ({ id }), 16],
  ['batches', (id) => [{ id }], 4],
])('a LIMIT ends a scan of %s', async (_, itemOf, mostYields) => {
  const db = await openForTest();
  const state = endless(db, itemOf);
  expect(await arrays(db, 'FROM f() LIMIT 3')).toEqual([[0], [1], [2]]);
  expect([state.hasEnded, state.signal?.aborted]).toEqual([true, true]);
  expect(state.yields).toBeLessThanOrEqual(mostYields);
});

test('a stream that is not read holds the scan up, and leaving it ends the scan', async () => {
  const db = await openForTest();
  const buffer = new Int32Array(2048);
  const state = endless(db, (n) => ({ id: buffer.fill(n) }));
  const { used } = db.memory();
  for await (const batch of db.stream('FROM f()')) {
    expect(batch.getChildAt(0)?.get(0)).toBe(0n);
    await new Promise((resolve) => setTimeout(resolve, 50));
    expect(state.yields).toBeLessThan(40);
    break;
  }
  await vi.waitUntil(() => state.hasEnded && db.memory().used === used, { interval: 2 });
});

test.each<[string, () => object]>([
  ['rows', () => ({ id: 1 })],
  ['nothing', () => []],
])('a signal stops a scan that yields %s without a pause', async (_, itemOf) => {
  const db = await openForTest();
  const state = endless(db, itemOf);
  const controller = new AbortController();
  const outcome = db.rows('SELECT count(*) FROM f()', [], { signal: controller.signal }).catch((reason) => reason);
  await vi.waitUntil(() => state.yields > 0, { interval: 2 });
  controller.abort('enough');
  expect(await outcome).toBe('enough');
  await vi.waitUntil(() => state.hasEnded, { interval: 2 });
});

test('a row shows while its scan waits, and close does not wait for that', async () => {
  const db = await openForTest();
  const signals: AbortSignal[] = [];
  db.createTableFunction('f', {
    columns: PAIR,
    async *scan({ signal }) {
      signals.push(signal);
      yield { id: 1 };
      await new Promise(() => {});
    },
  });
  expect(await arrays(db, 'SELECT id FROM f() LIMIT 1')).toEqual([[1]]);
  const outcome = db.rows('FROM f()').catch((error) => error.code);
  await vi.waitUntil(() => signals.length === 2, { interval: 2 });
  await db.close();
  expect([await outcome, signals.map(({ aborted }) => aborted)]).toEqual(['CLOSED', [true, true]]);
});

test('a scan may read its own database', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 1 AS id');
  db.createTableFunction('f', { columns: { id: 'INTEGER' }, scan: () => db.stream('SELECT id + 1 AS id FROM t') });
  expect(await arrays(db, 'INSERT INTO t FROM f(); FROM t')).toEqual([[1], [2]]);
});

const cause = new Error('the server is gone');

test.each<[() => unknown, object]>([
  [() => Promise.reject(cause), { ...failure('IO', 'The table function f failed: the server is gone'), cause }],
  [() => [{ id: 'x' }], failure('CONVERSION', 'The table function f gave a batch')],
  [() => [{ id: 1.5 }], failure('CONVERSION', 'Row 1 of column "id"')],
  [() => [{ id: 1, nmae: 'a' }], failure('BINDER', 'Did you mean "name"')],
  [() => 5, failure('CONVERSION', 'of type Number')],
  [() => undefined, failure('CONVERSION', 'of type Undefined')],
])('bad item %# fails the statement, which writes nothing', async (item, error) => {
  const db = await openForTest({}, 'CREATE TABLE t (id BIGINT, name VARCHAR)');
  let hasEnded = false;
  db.createTableFunction('f', {
    columns: PAIR,
    async *scan() {
      try {
        yield [{ id: 1 }];
        yield item();
      } finally {
        hasEnded = true;
      }
    },
  });
  await expect(db.exec('INSERT INTO t FROM f()')).rejects.toMatchObject(error);
  expect([await arrays(db, 'FROM t'), hasEnded]).toEqual([[], true]);
});

test('bad definitions are refused, and so are the names of the readers of files', async () => {
  const db = await openForTest();
  const scan = (): object => [];
  for (const columns of [undefined, {}, ['INTEGER'], { a: 1 }, { a: 'INTEGER', A: 'INTEGER' }])
    expect(() => db.createTableFunction('f', { columns, scan } as never)).toThrow(/option.* columns/);
  expect(() => db.createTableFunction('read_csv', { columns: PAIR, scan })).toThrow('a reader of files');
  for (const [name, entry] of BUILT_INS.entries())
    if (entry.kind === 'table') expect(READ_FUNCTION.test(name), name).toBe(entry.source.kind === 'files');
});

test("a confined connection reads one only through its owner's view, but may call any scalar function", async () => {
  const db = await openForTest({}, 'CREATE SCHEMA a');
  const scan = vi.fn(() => [1, 2].map((id) => ({ id, name: `n${id}` })));
  db.createTableFunction('orders', { columns: PAIR, scan });
  db.createFunction('shout', { args: ['VARCHAR'], returns: 'VARCHAR' }, (text: string) => text.toUpperCase());
  await db.exec('CREATE VIEW a.own AS FROM orders() WHERE id = 1; CREATE MACRO a.m() AS TABLE FROM orders()');
  const guest = db.connect({ schema: 'a' });
  for (const sql of ['FROM orders()', 'CREATE VIEW v AS FROM orders()', 'CREATE MACRO n() AS TABLE FROM orders()'])
    await expect(guest.exec(sql), sql).rejects.toMatchObject(failure('BINDER', 'Unknown table function'));
  for (const sql of ['FROM m()', 'FROM orderz()'])
    await expect(guest.exec(sql), sql).rejects.toMatchObject({ message: expect.not.stringContaining('orders') });
  const listed = await arrays(
    guest,
    "SELECT function_name FROM duckdb_functions() WHERE function_name IN ('orders', 'shout')",
  );
  expect([listed, scan.mock.calls]).toEqual([[['shout']], []]);
  expect(await arrays(guest, 'SELECT shout(name) FROM own')).toEqual([['N1']]);
  expect(await arrays(db.connect({ readOnly: true }), 'SELECT count(*) FROM orders()')).toEqual([[2]]);
});
