import { describe, expect, test } from 'vitest';
import { arrays, engineOf, openForTest } from '../../support/database.js';

const create = { create: true };
const rowsOf = (values) => values.map((v) => ({ v }));
const refusal = (code, message) => ({ code, message: expect.stringContaining(message) });
const sparse = (make) => Array.from({ length: 50 }, (_, row) => ({ [`k${row}`]: make(row) }));

async function contentOf(db) {
  const [[, type]] = await arrays(db, 'DESCRIBE t');
  return [type, (await arrays(db, 'FROM t')).map(([value]) => value)];
}

function nest(levels, wrap) {
  let value = 1;
  for (let level = 0; level < levels; level++) value = wrap(value);
  return value;
}

class Point {
  #x = 1;
  get x() {
    return this.#x;
  }
}

describe('inferred types', () => {
  test.each([
    ['BIGINT[]', [[1, null, 2 ** 40], [], null]],
    [
      'DOUBLE[][]',
      [
        [[1], null],
        [[], [0.5, -0, Number.NaN]],
      ],
    ],
    ['DECIMAL(38,0)[]', [[1, 2n ** 70n]]],
    ['VARCHAR[]', [[], [null]]],
    [
      'STRUCT(t TIMESTAMP, b BLOB, s STRUCT(ok BOOLEAN[]))',
      [{ t: new Date(5), b: Uint8Array.of(7), s: { ok: [true] } }],
    ],
    [
      'STRUCT(a BIGINT, b VARCHAR)[]',
      [[{ a: 1 }, { b: 'é' }, undefined]],
      [[{ a: 1, b: null }, { a: null, b: 'é' }, null]],
    ],
    [
      'MAP(BIGINT, VARCHAR[])',
      [
        new Map([
          [1, ['a']],
          [2, null],
        ]),
        new Map(),
      ],
    ],
    ['FLOAT[]', [Float32Array.of(0.5)], [[0.5]]],
    ['DOUBLE[]', [Float32Array.of(0.5), Int8Array.of(1), [2]], [[0.5], [1], [2]]],
    ['STRUCT(x BIGINT)', [new Point()], [{ x: 1 }]],
    ['STRUCT', [{}]],
    [
      'MAP(VARCHAR, BIGINT)',
      [{ a: 1, A: 2 }],
      [
        new Map([
          ['a', 1],
          ['A', 2],
        ]),
      ],
    ],
    ['MAP(VARCHAR, BIGINT)', sparse(Number), sparse(Number).map((object) => new Map(Object.entries(object)))],
    ['JSON', sparse((row) => row % 2 || 'x'), sparse((row) => row % 2 || 'x').map((object) => JSON.stringify(object))],
  ])('%s', async (type, values, expected = values) => {
    const db = await openForTest({}, 'SET chunk_rows = 2');
    await db.insert('t', rowsOf(values), create);
    expect(await contentOf(db)).toEqual([type, expected]);
  });

  test('what every object inherits is a field like any other', async () => {
    const db = await openForTest();
    await db.insert('t', rowsOf([JSON.parse('{"__proto__":{"a":1},"constructor":2}'), {}]), create);
    expect(JSON.stringify((await contentOf(db))[1])).toBe(
      '[{"__proto__":{"a":1},"constructor":2},{"__proto__":null,"constructor":null}]',
    );
  });

  test.each([
    ['DOUBLE[]', [[1], [0.5]]],
    ['BIGINT[]', [[], [null], [1]]],
    ['VARCHAR[]', [['a'], [1]], [['a'], ['1']]],
    ['STRUCT(a BIGINT[])', [null, { a: null }, { a: [] }, { a: [1] }]],
    [
      'STRUCT(a DOUBLE, b BOOLEAN)[]',
      [[{ a: 1 }], [{ b: true, a: 0.5 }]],
      [[{ a: 1, b: null }], [{ a: 0.5, b: true }]],
    ],
    ['STRUCT(a BIGINT)', [{}, { a: 1 }], [{ a: null }, { a: 1 }]],
    ['MAP(VARCHAR, DOUBLE)', [new Map(), new Map([['a', 1]]), new Map([['b', 0.5]])]],
  ])('widen to %s, a row at a time', async (type, values, expected = values) => {
    const db = await openForTest();
    for (const v of values) await db.insert('t', [{ v }], create);
    expect(await contentOf(db)).toEqual([type, expected]);
  });

  test('never round a part, old or new', async () => {
    const db = await openForTest();
    await db.insert('t', [{ v: { a: [2n ** 53n + 1n] } }], create);
    await expect(db.insert('t', [{ v: { a: [0.5] } }], create)).rejects.toMatchObject({ code: 'CONVERSION' });
    await expect(db.insert('t', [{ v: { b: 1 } }])).rejects.toMatchObject({ code: 'CONVERSION' });
    expect(await contentOf(db)).toEqual(['STRUCT(a BIGINT[])', [{ a: [2n ** 53n + 1n] }]]);
  });

  test.each([
    [[[1], ['a']], 'Row 2 of column "v", at [], is a string, but row 1 is a number'],
    [[{ a: [1] }, { a: { b: 1 } }], 'Row 2 of column "v", at .a, is an Object, but row 1 is an Array'],
    [[[0.5, 2n ** 53n + 1n]], 'is a bigint that would be rounded'],
    [[{ a: () => 1 }], 'at .a, is of type Function'],
    [[[new Date(Number.NaN)]], 'is an invalid Date'],
    [[new Map([[null, 1]])], 'has a key that is null'],
    [
      [
        new Map([
          [1, 1],
          [1n, 2],
        ]),
      ],
      'The keys of a MAP must differ',
    ],
  ])('bad values %# are refused', async (values, message) => {
    const db = await openForTest();
    await expect(db.insert('t', rowsOf(values), create)).rejects.toMatchObject(refusal('CONVERSION', message));
  });
});

describe('declared types', () => {
  test.each([
    ['DECIMAL(20,18)[]', [0.1, '0.2', 1n], [0.1, 0.2, 1]],
    ['FLOAT[2]', Float64Array.of(0.1, 2), [Math.fround(0.1), 2]],
    ['STRUCT(a TINYINT, d DATE)', { D: new Date(86_400_001) }, { a: null, d: new Date(86_400_000) }],
    ['TUPLE(INTEGER, VARCHAR)', [1, 'a']],
    ['MAP(INTEGER, INTERVAL)', { 1: '1 day' }, new Map([[1, '1 day']])],
    ['INTEGER[]', '[1, 2]', [1, 2]],
    [
      'JSON',
      { a: [1, 'x', undefined, 2n ** 64n], m: new Map([[1, new Date(0)]]), u: undefined },
      '{"a":[1,"x",null,18446744073709551616],"m":{"1":"1970-01-01T00:00:00.000Z"}}',
    ],
    ['JSON[]', ['[1, 2]', { a: 1 }, true], ['[1, 2]', '{"a":1}', 'true']],
    ['INTEGER[]', '[1.0, NULL]', [1, null]],
    ['DECIMAL(3,1)[]', '[1.55]', [1.6]],
  ])('%s', async (type, v, expected = v) => {
    const db = await openForTest({}, `CREATE TABLE t (v ${type})`);
    await db.insert('t', [{ v }, { v: null }]);
    expect((await contentOf(db))[1]).toEqual([expected, null]);
  });

  test.each([
    ['INTEGER[][]', [[1], [2, 2.5]], 'Row 2 of column "v" is [[1.0], [2.0, 2.5]], which INTEGER[][] cannot hold'],
    ['STRUCT(a INTEGER)', { a: 1, b: 2 }, 'Row 2 of column "v" is {'],
    ['STRUCT(a INTEGER)', { a: 1, A: 2 }, 'has the field "a" twice'],
    ['MAP(INTEGER, BOOLEAN)', { 1: 2 }, 'cannot hold exactly'],
    ['INTEGER[]', '[1, 1.5]', 'which INTEGER[] cannot hold exactly'],
    ['INTEGER[1][]', ['[1]', '[2.5]'], 'cannot hold exactly'],
    ['STRUCT(a INTEGER[])', '{a: [1.5]}', 'cannot hold exactly'],
    ['MAP(INTEGER, INTEGER)', '{1.5=1}', 'cannot hold exactly'],
    ['MAP(INTEGER, INTEGER)', '{1=1.5}', 'cannot hold exactly'],
    ['INTEGER[]', '[1, x]', "Could not convert 'x'"],
    ['INTEGER[2]', [1], 'the number of elements differs'],
    ['VARCHAR', { a: 1 }, 'which VARCHAR cannot hold'],
    ['JSON', { a: Symbol('a') }, 'JSON cannot hold a value that is of type Symbol'],
  ])('%s loses nothing unseen', async (type, v, message) => {
    const db = await openForTest({}, `CREATE TABLE t (v ${type})`);
    await expect(db.insert('t', [{ v: null }, { v }])).rejects.toMatchObject(refusal('CONVERSION', message));
  });
});

describe('parameters', () => {
  test.each([
    ['INTEGER[]', [1, null]],
    ['BIGINT[]', [1, 2 ** 40]],
    ['"NULL"[]', []],
    ['FLOAT[]', Float32Array.of(0.5), [0.5]],
    ['STRUCT(a DOUBLE[], t TIMESTAMP, b BLOB)', { a: [1, 0.5], t: new Date(5), b: Uint8Array.of(1) }],
    ['MAP(VARCHAR, BOOLEAN)', new Map([['a', true]])],
    ['JSON', [1, 'a'], '[1,"a"]'],
  ])('%s', async (type, value, expected = value) => {
    const db = await openForTest();
    expect(await arrays(db, 'SELECT typeof($1), $1', [value])).toEqual([[type, expected]]);
  });

  test('one that goes into JSON is stringified', async () => {
    const db = await openForTest({ threads: 2 }, 'CREATE TABLE t (id INTEGER, a JSON, b JSON)');
    const statement = await db.prepare('INSERT INTO t VALUES (?, ?, ?) RETURNING a, b');
    for (const at of [0, 1]) {
      const values = [[{ a: at }, { b: [1, 0.5] }], { when: new Date(at) }];
      expect(await statement.rows([at, ...values], { rowMode: 'array' })).toEqual([
        values.map((v) => JSON.stringify(v)),
      ]);
    }
  });

  test('a prepared statement keeps its plan for nested values of one type', async () => {
    const db = await openForTest({}, 'CREATE TABLE t AS FROM range(5) t(i)');
    const statement = await db.prepare('SELECT sum(i) AS s FROM t WHERE list_contains(?, i)');
    const plans = new Set();
    engineOf(db).onExecution = ({ request }) => plans.add(request.spec);
    expect(await statement.rows([[1, 2]])).toEqual([{ s: 3 }]);
    expect(await statement.rows([[4]])).toEqual([{ s: 4 }]);
    expect(plans.size).toBe(1);
    expect(await statement.rows([[0.5, 3]])).toEqual([{ s: 3 }]);
    expect(plans.size).toBe(2);
  });
});

describe('limits', () => {
  const cyclic = { wide: Array.from({ length: 1000 }, () => [1]) };
  cyclic.next = [cyclic, new Map([[1, cyclic]])];

  test.each(
    [
      [cyclic, 'CONVERSION', 'is cyclic'],
      [nest(100_000, (part) => [part]), 'LIMIT', '100 levels'],
      [nest(60, (part) => ({ a: part, b: part })), 'LIMIT', 'MiB'],
      [new Array(2 ** 31), 'LIMIT', 'MiB'],
    ].map(([value, code, message]) => [message, code, () => value]),
  )('%s', async (message, code, make) => {
    const db = await openForTest({}, 'CREATE TABLE j (v JSON)');
    const v = make();
    for (const call of [
      () => db.insert('t', [{ v }], create),
      () => db.insert('j', [{ v }]),
      () => db.rows('SELECT ?', [v]),
    ])
      await expect(call()).rejects.toMatchObject(refusal(code, message));
  });

  test('a value may be as deep as a type', async () => {
    const db = await openForTest();
    const v = nest(50, (part) => [{ part }]);
    await db.insert('t', [{ v }], create);
    expect((await contentOf(db))[1]).toEqual([v]);
  });
});
