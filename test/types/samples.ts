import type { Samples } from '../support/differences.js';

const INFINITIES = ['infinity', '-infinity'];
const MOMENTS = [
  '2024-02-29 13:05:09.123456',
  '2024-01-31 23:59:59.999999',
  '2021-01-03 12:00:00',
  '2024-12-30 00:00:00',
  '1970-01-01 00:00:00',
  '1969-12-31 23:59:59.9995',
  '1900-03-01 00:30:00',
  '2262-05-06 07:08:09.0005',
];
const DAYS = ['2024-02-29', '2023-01-31', '2021-01-01', '2000-01-01', '1969-12-28', '0001-01-01', '0045-03-15 (BC)'];

export const DATES: Samples = ['DATE', [...DAYS, '12345-06-07', ...INFINITIES]];
export const TIMESTAMPS: Samples = [
  'TIMESTAMP',
  [...MOMENTS, '0045-03-15 (BC) 11:00:00', '99999-12-31 01:02:03', ...INFINITIES],
];
export const ZONED: Samples = ['TIMESTAMPTZ', [...MOMENTS, '2024-03-10 02:30:00-05', ...INFINITIES]];
export const TIMES: Samples = ['TIME', ['00:00:00', '13:05:09.123456', '01:00:00.0015', '23:59:59.999999', '24:00:00']];
export const INTERVALS: Samples = [
  'INTERVAL',
  [
    '0 days',
    '1 month',
    '30 days',
    '720 hours',
    '1 month -1 day',
    '-1 microsecond',
    '134 months 47 days 30:04:05.678',
    '-14 months 3 days -01:02:03.0015',
    '2500 years',
  ],
];
export const FLOATS: Samples = [
  'FLOAT',
  ['0', '-0.0', '0.1', '-2.5', '3.5', '16777216', '123456.789', '1e-45', '3.4028235e38', '1e16', 'inf', '-inf', 'nan'],
];
export const BLOBS: Samples = [
  'BLOB',
  ['', 'a', 'A\\x00', '\\xFF\\x01', '\'\\x5C" ~\\x7F', 'longer than a view \\x80', 'longer than a view \\x81'],
];

export const of = (type: string, ...values: unknown[]): Samples => [type, values.map(String)];
