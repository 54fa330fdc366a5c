import { describe, expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../support/database.js';
import { askOracle, openOracle } from '../support/oracle.js';

const SETUP = `
  CREATE TABLE t (id INTEGER PRIMARY KEY, d DATE, ts TIMESTAMP, n INTEGER, big BIGINT, price DECIMAL(15, 2), s VARCHAR);
  INSERT INTO t VALUES
    (1, '2020-01-31', '2020-01-31 23:59:59.999999', 1, 1, 0.05, 'a%b'),
    (2, '2020-02-29', '2020-02-29 00:00:00', -13, 2, 0.06, 'héllo wörld, 😀 and more'),
    (3, '1969-12-31', '1969-12-31 12:00:00.5', 0, -2, -0.05, ''),
    (4, '2021-01-03', '0001-03-31 01:02:03', 25, -3, -0.06, 'a_b!'),
    (5, 'infinity', '-infinity', 2, 9223372036854775807, 9999999999999.99, 'a!b'),
    (6, '-infinity', 'infinity', -2, -9223372036854775808, -9999999999999.99, 'ab'),
    (7, NULL, NULL, NULL, NULL, NULL, NULL),
    (8, '2020-03-01', '2024-12-30 00:00:01', NULL, 0, 0, 'xa%b')`;

const oracle = await openOracle();
await oracle.run(SETUP);

async function expectSame(expressions) {
  const db = await openForTest({}, SETUP);
  for (const expression of expressions) {
    const sql = `SELECT (${expression})::VARCHAR FROM t ORDER BY id`;
    expect(await arrays(db, sql), expression).toEqual(await askOracle(oracle, sql));
  }
}

const UNITS = 'microsecond milliseconds second minutes hour days week months quarter year decades century millennia';

describe('as in DuckDB', () => {
  test('intervals of each unit', () =>
    expectSame(
      UNITS.split(' ').flatMap((unit) => [
        `d + INTERVAL 3 ${unit}`,
        `INTERVAL (n) ${unit} + ts`,
        `ts - INTERVAL '1.75' ${unit}`,
        `ts + INTERVAL '1.37 ${unit}'`,
        `d - INTERVAL '-2.55 ${unit}'`,
      ]),
    ));

  test('intervals as text', () =>
    expectSame(
      [
        '1 year 2 days',
        '1 day 1 month',
        '1 month 1 MONTH',
        '1y2mon3d4h5m6s7ms8us',
        '@ 1 day ago',
        ' 1 day -02:03:04.5 ',
        '100:00',
        '0 days',
        '90',
        '1.2345678 s',
        '3000000 hours 1 us',
      ].flatMap((text) => [`ts + INTERVAL '${text}'`, `d - INTERVAL '${text}'`]),
    ));

  test('extract, substring, greatest and ESCAPE', () =>
    expectSame([
      'extract(YEAR FROM d)',
      "extract('dow' FROM ts)",
      'extract(milliseconds FROM ts)',
      "date_part('Doy', d + INTERVAL 1 DAY)",
      "date_part('epoch', ts)",
      'substring(s FROM 2 FOR 8)',
      'substring(s FROM n)',
      'substring(s FOR n)',
      'substr(s, -3, n)',
      'greatest(n, price, 0.055)',
      "least(d, ts, '2020-02-01')",
      "s LIKE '%a!%_' ESCAPE '!'",
      "s NOT LIKE '%!_b!!' ESCAPE '!'",
      "s LIKE 'a%%b' ESCAPE '%'",
      "s LIKE 'a!%' ESCAPE ''",
      "s LIKE 'a%' ESCAPE NULL",
    ]));

  test.each([
    ['d', ["TIMESTAMP '2020-02-29'", "DATE '2020-02-29' + INTERVAL 1 HOUR", "TIMESTAMP '1969-12-31 00:00:01'"]],
    ['d', ["TIMESTAMP 'infinity'", "TIMESTAMP '-infinity'", 'NULL::TIMESTAMP']],
    ['price', ['0.055', '-0.055', '0.061 - 0.001', '9999999999999.995', 'NULL::DECIMAL(4, 3)']],
    ['n', ['0.5', '-2.5', '1.5 + 0.5', '99999999999.5']],
    ['big', ['1.5', '-2.5', '0.5 - 2.5', '9223372036854775807.5']],
  ])('%s against the finer %s', (column, values) =>
    expectSame(
      values.flatMap((value) =>
        ['=', '<>', '<', '<=', '>', '>='].map(
          (operator) => `coalesce((${column} ${operator} ${value})::VARCHAR, '?') || (${value} ${operator} ${column})`,
        ),
      ),
    ),
  );
});

test.each([
  ["d < DATE '1970-01-01' + INTERVAL '3' DAY", [], 3],
  ['? >= d', [new Date('1970-01-03T12:00:00Z')], 3],
  ['d = ?', [new Date('1970-01-03')], 1],
  ['d = ?', [new Date('1970-01-03T12:00:00Z')], 0],
  ['price <= 0.035 - 0.01', [], 3],
  ['price <= 0.06 - 0.01', [], 6],
  ['n < 2.5', [], 3],
])('%s becomes a key range', async (condition, parameters, count) => {
  const [column] = /\b(d|price|n)\b/.exec(condition);
  const db = await openForTest(
    {},
    `CREATE TABLE k (d DATE, price DECIMAL(15, 2), n BIGINT, PRIMARY KEY (${column}));
     INSERT INTO k SELECT DATE '1970-01-01' + range::INTEGER, range * 0.01, range FROM range(10000)`,
  );
  const { result, total } = await workOf(db, () => arrays(db, `SELECT n FROM k WHERE ${condition}`, parameters));
  expect(result).toHaveLength(count);
  const rowsRead = condition.includes(' = ') ? total('Lookup k', 'rows') : total('Scan k', 'rowsRead');
  expect(rowsRead).toBeLessThanOrEqual(count + 1);
});

test.each([
  ['d + INTERVAL (s)', 'CONVERSION', "'a%b' to INTERVAL"],
  ["d + INTERVAL '1' YEAR TO MONTH", 'UNSUPPORTED', 'range of units'],
  ['n + INTERVAL 1 DAY', 'BINDER', '+(INTEGER, INTERVAL)'],
  ["d + INTERVAL '1 fortnight'", 'CONVERSION', '1 fortnight'],
  ["d + INTERVAL ''", 'CONVERSION', 'INTERVAL'],
  ['d + INTERVAL 300000 YEAR', 'CONVERSION', 'to_years(300000)'],
  ["ts - INTERVAL ('nan'::DOUBLE) SECOND", 'CONVERSION', 'Overflow'],
  ['extract(yeer FROM d)', 'BINDER', 'year'],
  ['date_part(s, d)', 'CONVERSION', 'Unknown date part'],
  ["s LIKE 'a!' ESCAPE '!'", 'CONVERSION', 'must not end'],
  ["s LIKE 'a' ESCAPE '!!'", 'CONVERSION', 'one ASCII character'],
  ['substring(s, big)', 'CONVERSION', 'out of range'],
])('%s is refused', async (expression, code, words) => {
  const db = await openForTest({}, SETUP);
  await expect(db.rows(`SELECT ${expression} FROM t`)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
});
