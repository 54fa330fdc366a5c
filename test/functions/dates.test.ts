import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { formatValue, TIMESTAMP } from '../../src/types/sql-type.js';
import { differencesOver } from '../support/differences.js';
import { DATES, INTERVALS, of, TIMES, TIMESTAMPS, ZONED } from '../types/samples.js';

vi.setConfig({ testTimeout: 60_000 });

const words = (text) => text.split(' ');
const MOMENTS = [[DATES], [TIMESTAMPS], [ZONED]];
const WITHIN_DAY = words('hour minute second millisecond microsecond epoch');
const OF_INTERVALS = words('millennium century decade year quarter month day');
const PERIODS = [...OF_INTERVALS, ...WITHIN_DAY, ...words('week isoyear dow yearweek')];
// DuckDB hands TIMESTAMPTZ to a calendar library, which has only milliseconds.
const PLAIN_ZONED = of('TIMESTAMPTZ', '2024-02-15 13:05:09', '2024-03-10 02:30:00-05', '1969-12-14 23:00:00');
// Before the year 1 its quarters do not start with the calendar's.
const SINCE_YEAR_1 = of('TIMESTAMP', ...TIMESTAMPS[1].filter((text) => !text.includes('BC')));
const applied = (names) => names.map((name) => `${name}(a)`);

test('parts', async () => {
  const others = words('era isoyear week weekofyear yearweek dayofmonth dayofyear dayofweek weekday isodow julian');
  const counts = words('epoch_ms epoch_us epoch_ns');
  const rest = words('dayname monthname last_day days_in_month isfinite isinf date');
  expect
    .soft(await differencesOver(applied([...OF_INTERVALS, ...WITHIN_DAY, ...others, ...counts, ...rest]), ...MOMENTS))
    .toEqual([]);
  expect.soft(await differencesOver(applied([...WITHIN_DAY, ...counts]), [TIMES], [INTERVALS])).toEqual([]);
  expect.soft(await differencesOver(applied(OF_INTERVALS), [INTERVALS])).toEqual([]);
});

test('parts by name', async () => {
  const expressions = ["date_part('hours', a)", "datepart('EPOCH', a)", 'extract(ms FROM a)'];
  expect.soft(await differencesOver(expressions, ...MOMENTS, [TIMES], [INTERVALS])).toEqual([]);
  const parts = of('VARCHAR', 'yr', 'Hour', 'epoch', 'doy');
  expect
    .soft(
      await differencesOver(
        ['date_part(b, a) + 0e0', 'date_trunc(b, a)'],
        [of('TIMESTAMP', ...TIMESTAMPS[1].slice(0, 3)), parts],
      ),
    )
    .toEqual([]);
});

test('date_trunc', async () => {
  expect
    .soft(
      await differencesOver(
        PERIODS.map((part) => `date_trunc('${part}', a)`),
        ...MOMENTS,
      ),
    )
    .toEqual([]);
});

test.each(['date_diff', 'date_sub'])('%s', async (name) => {
  const calls = (parts) => parts.map((part) => `${name}('${part}', a, b)`);
  expect.soft(await differencesOver(calls(PERIODS), [SINCE_YEAR_1, SINCE_YEAR_1])).toEqual([]);
  expect
    .soft(await differencesOver(calls(words('year month week day hour')), [DATES, DATES], [PLAIN_ZONED, PLAIN_ZONED]))
    .toEqual([]);
  expect.soft(await differencesOver(calls(WITHIN_DAY), [TIMES, TIMES])).toEqual([]);
});

test('time_bucket', async () => {
  const widths = of('INTERVAL', '15 minutes', '7 hours', '1 day', '1 week', '1 month', '5 months', '1 year');
  expect
    .soft(await differencesOver(['time_bucket(b, a)'], ...MOMENTS.map(([moments]) => [moments, widths])))
    .toEqual([]);
  const thirds = [of('TIMESTAMP', '2001-02-15 01:02:03', '1950-07-01'), of('INTERVAL', '5 days', '-90 minutes')];
  expect
    .soft(await differencesOver(['time_bucket(b, a, c)'], ...thirds.map((third) => [TIMESTAMPS, widths, third])))
    .toEqual([]);
});

test('arithmetic', async () => {
  const shifted = [DATES, TIMESTAMPS, PLAIN_ZONED, TIMES, INTERVALS].map((samples) => [samples, INTERVALS]);
  expect.soft(await differencesOver(['a + b', 'b + a', 'a - b', 'date_add(a, b)'], ...shifted)).toEqual([]);
  expect
    .soft(
      await differencesOver(
        ['a - b', 'age(a, b)'],
        [TIMESTAMPS, TIMESTAMPS],
        [PLAIN_ZONED, PLAIN_ZONED],
        [DATES, TIMESTAMPS],
      ),
    )
    .toEqual([]);
  expect.soft(await differencesOver(['a + b', 'b + a'], [DATES, TIMES])).toEqual([]);
  const factors = [of('DOUBLE', 0, 1.5, -0.25, 7, 1 / 3, 1e30, 'nan'), of('INTEGER', 0, -3, 11)];
  expect
    .soft(await differencesOver(['a * b', 'b * a', 'a / b', '-a'], ...factors.map((each) => [INTERVALS, each])))
    .toEqual([]);
});

test('intervals of an amount', async () => {
  const units = words(
    'millennia centuries decades years quarters months weeks days hours minutes seconds milliseconds microseconds',
  );
  expect
    .soft(await differencesOver(applied(units.map((unit) => `to_${unit}`)), [of('BIGINT', 0, 1, -45, 2n ** 62n)]))
    .toEqual([]);
  const literals = words('DAY MONTH HOUR SECOND MILLISECOND').map((unit) => `INTERVAL (a) ${unit}`);
  expect
    .soft(await differencesOver(literals, [of('DOUBLE', 1.5, -2.75, 1e30, 'nan')], [of('VARCHAR', 3, 'x')]))
    .toEqual([]);
});

test('from numbers', async () => {
  const counts = [of('BIGINT', 0, -1, 1_700_000_000_123, 10n ** 16n)];
  expect.soft(await differencesOver(applied(words('epoch_ms make_timestamp make_timestamp_ms')), counts)).toEqual([]);
  expect
    .soft(
      await differencesOver(['to_timestamp(a)'], [of('DOUBLE', 0, -1.5, 1700000000.123456, 25e-7, 1e13, 'inf', 'nan')]),
    )
    .toEqual([]);
  expect.soft(await differencesOver(['make_date(a)'], [of('INTEGER', 0, -1, 20_000)])).toEqual([]);
  const dates = [of('BIGINT', 2024, 1900, 0, -44, 1e7), of('BIGINT', 0, 2, 12, 13), of('BIGINT', 0, 1, 29, 31)];
  expect.soft(await differencesOver(['make_date(a, b, c)', 'make_timestamp(a, b, c, 1, 2, 3.5)'], dates)).toEqual([]);
  const times = [
    of('BIGINT', -1, 0, 23, 24),
    of('BIGINT', 0, 59, 60),
    of('DOUBLE', 0, 3.0000006, 59.9999999, 60, 61, -0.1),
  ];
  expect
    .soft(await differencesOver(['make_time(a, b, c)', 'make_timestamp(2024, 12, 31, a, b, c)'], times))
    .toEqual([]);
});

test('strftime', async () => {
  const specifiers = words('a A b B c d -d f g G h H -H I -I j -j m -m M -M p S -S T u U V w W x X y -y Y z %');
  const everything = `strftime(a, 'é ${specifiers.map((letter) => `%${letter}`).join('|')}')`;
  expect.soft(await differencesOver([everything, "strftime('%Y', a)", 'strftime(a, NULL)'], ...MOMENTS)).toEqual([]);
});

test.each([
  ['%Y-%m-%d', '2024-02-29', '2023-02-29', ' 24-1-2 ', '2024-02-29 x', '2024-13-01', '12345-01-01', '2024/02/29', ''],
  ['%d %B %y', '3 March 20', '03   mAY 69', '3 Mar 20', '3March 20'],
  ['%a, %d %b %Y %T', 'Tue, 05 Mar 2024 23:59:59', 'Xyz, 05 Mar 2024 23:59:59', 'Tue, 05 Mar 2024 24:00:00'],
  ['%I:%M %p', '12:00 am', '12:30 PM', '1:05 pm', '0:00 am', '13:00 pm', '1:60 am'],
  ['%Y%m%d%H%M%S.%f', '20240229130509.5', '20240229130509.123456', '20240229130560.1', '20240229130509.1234567'],
  ['%Y %j', '2024 366', '2024 1', '2024 0', '2024 367'],
  ['%c%z', '2024-01-01 10:00:00+02', '2024-01-01 10:00:00-0530', '2024-01-01 10:00:00+05:30', '2024-01-01 10:00:00'],
  ['%x %Z', '2024-01-01 UTC', '2024-01-01 gmt'],
])('strptime by %s', async (format, ...texts) => {
  expect
    .soft(
      await differencesOver([`strptime(a, '${format}')`, `try_strptime(a, '${format}')`], [of('VARCHAR', ...texts)]),
    )
    .toEqual([]);
});

test('on both sides of where periods are found in doubles, and at random', async () => {
  const anchor = 3n * 2n ** 49n;
  const edges = [anchor - 2n ** 51n, anchor + 2n ** 51n].flatMap((edge) =>
    [-604_800_000_000n, -1n, 0n, 1n].map((step) => edge + step),
  );
  const numRuns = Number(process.env.MORSELDB_RANDOM_MOMENTS ?? 100);
  const seeded = [52n, 58n].flatMap((bits) =>
    fc.sample(fc.noBias(fc.bigInt(-(2n ** bits), 2n ** bits)), { seed: 2048, numRuns }),
  );
  const moments = of('TIMESTAMP', ...[...edges, ...seeded].map((microseconds) => formatValue(TIMESTAMP, microseconds)));
  const expressions = [
    ...words('isoyear quarter month week day hour millisecond').map((part) => `date_trunc('${part}', a)`),
    ...applied(words('date hour microsecond')),
    "strftime(a, '%c.%f %U %W %V %j %a')",
    "age(a, TIMESTAMP '2024-03-31 12:00:00')",
    "date_sub('month', TIMESTAMP '2024-03-31 12:00:00', a)",
  ];
  expect.soft(await differencesOver(expressions, [moments])).toEqual([]);
});
