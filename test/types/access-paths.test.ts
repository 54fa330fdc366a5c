// Every type, with its awkward values, by every way in which a query can reach them, against DuckDB. Rows are told by
// their ids, since either of two equal values may stand for both.

import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { open } from '../../src/index.js';
import { rowsOf } from '../support/answers.js';
import { workOf } from '../support/database.js';
import { openOracle, oracleAnswer } from '../support/oracle.js';

const LONG = 'longer than a view ';
const FLOATING = ['0.0', '-0.0', 'nan', '-nan', 'inf', '-inf', '1.5', '-1.5', '1e-45'];
const MOMENTS = ['infinity', '-infinity', '1970-01-01', '1969-12-31 23:59:59.999999', '1970-01-01 02:00:00+02'];

/** A type's values, and a RANGE offset if it takes one. A new type needs one line here. */
const TYPES = {
  BOOLEAN: [['true', 'false', 't']],
  TINYINT: [['-128', '127', '0', '-1', '1'], '1::BIGINT'],
  SMALLINT: [['-32768', '32767', '0', '255', '256'], '1::BIGINT'],
  INTEGER: [['-2147483648', '2147483647', '0', '65535', '65536'], '1::BIGINT'],
  BIGINT: [['-9223372036854775808', '9223372036854775807', '0', '9007199254740992', '9007199254740993'], '0'],
  HUGEINT: [[-(2n ** 127n), 2n ** 127n - 1n, 2n ** 64n, 2n ** 63n, 0, -1], '0'],
  UTINYINT: [['0', '255', '127', '128'], '1::BIGINT'],
  USMALLINT: [['0', '65535', '32767', '32768'], '1::BIGINT'],
  UINTEGER: [['0', '4294967295', '2147483647', '2147483648'], '1::BIGINT'],
  UBIGINT: [[0, 2n ** 64n - 1n, 2n ** 63n - 1n, 2n ** 63n], '1::HUGEINT'],
  UHUGEINT: [[0, 1, 2n ** 64n, 2n ** 127n - 1n, 2n ** 127n, 2n ** 128n - 1n], '0'],
  'DECIMAL(4,1)': [['-999.9', '999.9', '0', '-0.0', '0.1', '0.10'], '0.1'],
  'DECIMAL(18,2)': [['-9999999999999999.99', '9999999999999999.99', '9999999999999999.98', '0', '-0.01'], '0'],
  'DECIMAL(38,0)': [['9'.repeat(37), `-${'9'.repeat(37)}`, '18446744073709551616', '18446744073709551617', '0'], '1'],
  FLOAT: [FLOATING, '1.5'],
  DOUBLE: [[...FLOATING, '5e-324', '1.7976931348623157e308'], '1.5'],
  VARCHAR: [['', ' ', 'a', 'A', 'é', 'e\u0301', '😀', 'twelve bytes', 'twelve bytes!', `${LONG}a`, `${LONG}b`]],
  JSON: [['null', '1', '1.0', ' 1', '""', '[]', '{"a":1}', '{"a": 1}', `"${LONG}a"`, `"${LONG}b"`]],
  BIT: [['0', '00', '1', '01', '10', 'xF', '1111', '0000000000000001', '0000000000000010']],
  BLOB: [['', '\\x00', '\\x00\\x00', 'a', '\\x61', '\\xFF', '\\xC3\\xA9', `${LONG}\\x80`, `${LONG}\\x81`]],
  DATE: [['infinity', '-infinity', '1970-01-01', '1969-12-31', '0001-01-01', '0001-12-31 (BC)'], 'INTERVAL 1 DAY'],
  TIME: [['00:00:00', '24:00:00', '23:59:59.999999', '00:30:00', '23:30:00', '12:00:00'], 'INTERVAL 1 HOUR'],
  TIMETZ: [['12:00:00+03', '11:00:00+02', '09:00:00+00', '00:00:00+15:59:59', '24:00:00-15:59:59']],
  TIMESTAMP: [MOMENTS, 'INTERVAL 1 HOUR'],
  TIMESTAMPTZ: [MOMENTS, 'INTERVAL 1 HOUR'],
  TIMESTAMP_S: [MOMENTS, 'INTERVAL 1 HOUR'],
  TIMESTAMP_NS: [[...MOMENTS, '1970-01-01 00:00:00.000000001']],
  "ENUM('z', '', 'a', 'unused', 'Z')": [['a', 'z', '', 'Z']],
  INTERVAL: [['1 day', '24 hours', '1 month', '30 days', '720 hours', '0 days', '1 day -24 hours', '-1 microsecond']],
  'INTEGER[]': [['[]', '[NULL]', '[0]', '[0, NULL]', '[-1, 5]', '[256]', '[1, 2, 3, 4]', '[1, 2, 3, 5]']],
  'DOUBLE[2]': [['[0.0, 1]', '[-0.0, 1]', '[nan, NULL]', '[-1.5, inf]', '[NULL, NULL]']],
  'VARCHAR[][]': [['[]', '[[]]', '[NULL]', '[[""]]', '[[a], [b]]', '[[a, b]]', `[[${LONG}a]]`, `[[${LONG}b]]`]],
  'STRUCT(n INTEGER, s VARCHAR)': [['{n: 1, s: a}', '{n: 1}', '{s: a}', '{n: NULL}', `{n: -1, s: ${LONG}a}`]],
  'STRUCT(i INTERVAL, l DOUBLE[])': [['{i: 1 day, l: [0.0]}', '{i: 24 hours, l: [-0.0]}', '{i: 1 month}', '{l: []}']],
  'MAP(VARCHAR, INTEGER)': [['{}', '{a=1}', '{a=NULL}', '{a=1, b=2}', '{b=2, a=1}', `{${LONG}a=-1}`]],
  UUID: [['0', '7', '8', 'f', 'F'].map((digit) => digit.repeat(32))],
};

/** DuckDB prints the sign of a NaN. */
const textOf = (value) => `replace(${value}::VARCHAR, '-nan', 'nan')`;
const TEXT = textOf('v');

/** A nested column cannot be in a key or an index. */
const canBeKey = (type) => !/^(STRUCT|MAP)|]$/.test(type);

const COPIES = 12;
const TINY = 'SET chunk_rows = 3; SET morsel_rows = 7; SET join_batch_rows = 2';
const sizesFor = (method) => [
  `SET join_method = '${method}'; RESET chunk_rows; RESET morsel_rows; RESET join_batch_rows`,
  TINY,
];
const SIZES = sizesFor('auto');
const JOIN_METHODS = ['auto', 'index', 'hash', 'merge'].flatMap(sizesFor);

// All the tests share the two databases, since starting a worker takes longer than most of them do.
const db = await open({ threads: 2, memoryLimit: 2 ** 30 });
// Its optimiser takes some of the shortcuts that are under test.
const oracle = await openOracle('PRAGMA disable_optimizer');
await db.ready;
afterAll(() => {
  oracle.closeSync();
  return db.close();
});

async function check(queries, allSettings = SIZES) {
  const expected = [];
  for (const sql of queries) expected.push((await oracleAnswer(oracle, sql)).rows);
  for (const settings of allSettings) {
    await db.exec(settings);
    for (const [at, sql] of queries.entries())
      expect.soft(await rowsOf(db, sql), `${sql}\n${settings}`).toEqual(expected[at]);
  }
}

/**
 * `flat` has each value once and `coded` many times, which gives strings a dictionary. `indexed` is `coded` with an
 * index, and `keyed` has one of each set of equal values as its primary key. DuckDB needs no index to give an answer.
 */
async function createTables(type, literals) {
  const rows = [...literals, `NULL::${type}`].map((literal, id) => `(${id}, ${literal})`);
  const setup = (key, index) => `
    CREATE OR REPLACE TABLE flat (id INTEGER, v ${type}); INSERT INTO flat VALUES ${rows};
    CREATE OR REPLACE TABLE coded AS SELECT id + 100 * copy AS id, v FROM range(${COPIES}) r(copy), flat ORDER BY 1;
    CREATE OR REPLACE TABLE indexed AS FROM coded; ${index};
    CREATE OR REPLACE TABLE keyed (v ${type} ${key}, id INTEGER);
    INSERT INTO keyed SELECT v, id FROM flat WHERE v IS NOT NULL AND id IN (SELECT min(id) FROM flat GROUP BY v)`;
  const keys = canBeKey(type) ? ['PRIMARY KEY', 'CREATE INDEX by_value ON indexed (v)'] : ['', ''];
  await Promise.all([oracle.run(setup('', '')), db.exec(`${SIZES[0]}; ${setup(...keys)}`)]);
}

describe.each(Object.entries(TYPES))('%s', (type, [values, offset]) => {
  const literals = values.map((value) => `'${value}'::${type}`);
  const joinSettings = canBeKey(type) ? JOIN_METHODS : SIZES;
  // Only the last test changes them.
  beforeAll(() => createTables(type, literals));

  test('flat, by dictionary and by key range', async () => {
    const conditions = [
      ...literals.flatMap((literal) => ['=', '<>', '<', '>='].map((operator) => `v ${operator} ${literal}`)),
      ...literals.map((literal) => `${TEXT} = ${textOf(literal)}`),
      `v IN (${literals})`,
      `v IN (${literals.slice(0, 2)}, NULL)`,
      `v NOT IN (${literals.slice(1)})`,
      `v BETWEEN ${literals[1]} AND ${literals[0]}`,
      'v IS NULL',
    ];
    await check(
      ['flat', 'coded', 'indexed', 'keyed'].flatMap((table) => [
        `SELECT id, ${TEXT} FROM ${table}`,
        conditions.map((condition, at) => `SELECT ${at}, id FROM ${table} WHERE ${condition}`).join(' UNION ALL '),
      ]),
    );
    if (!canBeKey(type)) return;
    expect(
      (await workOf(db, `SELECT id FROM keyed WHERE v IN (${literals})`)).total('ScanPrepare', 'keyRanges'),
    ).toBeGreaterThan(1);
  });

  test('by index join and runtime filter', async () => {
    const filtered = 'SELECT a.id, b.n FROM flat a JOIN (SELECT v, coalesce(id, 0) + 1 AS n FROM indexed) b USING (v)';
    await check(
      [
        ...['coded', 'indexed', 'keyed'].flatMap((table) => [
          `SELECT a.id, b.id FROM flat a LEFT JOIN ${table} b ON a.v = b.v`,
          `SELECT a.id, b.id FROM keyed a JOIN ${table} b ON a.v = b.v`,
          `SELECT id FROM ${table} WHERE v IN (SELECT v FROM flat WHERE id < 3)`,
        ]),
        'SELECT a.id, b.id FROM flat a JOIN keyed b ON b.v > a.v',
        'SELECT a.id, b.id FROM flat a JOIN flat b ON a.v IS NOT DISTINCT FROM b.v',
        filtered,
      ],
      joinSettings,
    );
    if (!canBeKey(type)) return;
    await db.exec("SET join_method = 'hash'");
    const { total } = await workOf(db, 'SELECT count(*) FROM indexed WHERE v IN (SELECT v FROM flat WHERE id < 3)');
    expect(total('ScanPrepare', 'runtimeFilters')).toBeGreaterThan(0);
  });

  test('grouped, sorted and in window frames', async () => {
    const frames = ['RANGE UNBOUNDED PRECEDING', 'GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW'];
    if (offset) frames.push(`RANGE BETWEEN ${offset} PRECEDING AND ${offset} FOLLOWING`);
    await check(
      ['flat', 'coded'].flatMap((table) => [
        `SELECT min(id), count(*) FROM ${table} GROUP BY v`,
        `SELECT count(DISTINCT v), count(v) FROM ${table}`,
        `SELECT id FROM ${table} WHERE v = (SELECT min(v) FROM ${table}) OR v = (SELECT max(v) FROM ${table})`,
        `SELECT id FROM ${table} ORDER BY v, id`,
        `SELECT id FROM ${table} ORDER BY v DESC NULLS FIRST, id LIMIT 15`,
        `SELECT id, rank() OVER (ORDER BY v), count(*) OVER (PARTITION BY v) FROM ${table}`,
        ...frames.map((frame) => `SELECT id, sum(id) OVER (ORDER BY v ${frame}) FROM ${table}`),
      ]),
    );
  });

  test('a step that takes equal values as one comes before whatever tells them apart', async () => {
    await db.exec(SIZES[0]);
    const answerTo = async (sql) => (await oracleAnswer(oracle, sql)).rows;
    const groups = await answerTo('SELECT min(id), count(*) FROM coded GROUP BY v');
    const partitions = await answerTo('SELECT id, count(*) OVER (PARTITION BY v) FROM coded');
    for (const condition of literals.map((literal) => `${TEXT} = ${textOf(literal)}`)) {
      const having = await rowsOf(db, `SELECT min(id), count(*) FROM coded GROUP BY v HAVING ${condition}`);
      expect(groups).toEqual(expect.arrayContaining(having));
      const qualified = await rowsOf(db, `SELECT id, count(*) OVER (PARTITION BY v) FROM coded QUALIFY ${condition}`);
      expect(partitions).toEqual(expect.arrayContaining(qualified));
    }
    expect(await rowsOf(db, `SELECT id, (SELECT max(${TEXT} || i) FROM range(2) r(i)) FROM flat`)).toEqual(
      await answerTo(`SELECT id, ${TEXT} || '1' FROM flat`),
    );
    const matches =
      'SELECT count(DISTINCT v::VARCHAR) FROM flat WHERE v::VARCHAR IN (SELECT v::VARCHAR FROM flat GROUP BY v)';
    expect(await rowsOf(db, matches)).toEqual(await answerTo('SELECT count(*) FROM keyed'));
  });

  test('in upserts, updates and deletes', async () => {
    await db.exec(SIZES[0]);
    const state = ['flat', 'keyed', 'indexed', 'coded'].map((table) => `SELECT id, ${TEXT} FROM ${table}`);
    for (const literal of canBeKey(type) ? literals : []) {
      await db.exec(`INSERT INTO keyed VALUES (${literal}, 0) ON CONFLICT DO UPDATE SET id = id + 100`);
      await oracle.run(`UPDATE keyed SET id = id + 100 WHERE v = ${literal}`);
      await expect(db.exec(`INSERT INTO keyed VALUES (${literal}, 0)`)).rejects.toMatchObject({ code: 'CONSTRAINT' });
    }
    if (canBeKey(type)) await db.exec('INSERT OR IGNORE INTO keyed SELECT v, -1 FROM coded WHERE v IS NOT NULL');
    const changes = `UPDATE keyed SET id = id + 1000 WHERE v IN (${literals});
      DELETE FROM indexed WHERE v IN (${literals.slice(0, 2)});
      DELETE FROM coded WHERE ${TEXT} <> ${textOf(literals.at(-2))}`;
    await db.exec(`UPDATE flat SET v = ${literals[1]} WHERE v = ${literals[0]}; ${changes}`);
    // DuckDB skips an update to an equal value, such as from 0 to -0, so there the table is made anew.
    await oracle.run(`CREATE OR REPLACE TABLE flat AS
      SELECT * REPLACE (CASE WHEN v = ${literals[0]} THEN ${literals[1]} ELSE v END AS v) FROM flat; ${changes}`);
    await check(state);
  });
});
