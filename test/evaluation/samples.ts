import fc from 'fast-check';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  INTEGER,
  SMALLINT,
  type SqlType,
  TIMESTAMP,
  TINYINT,
  VARCHAR,
} from '../../src/types/sql-type.js';
import type { Value } from '../../src/types/value.js';

export const INTEGERS = [TINYINT, SMALLINT, INTEGER, BIGINT];
export const DECIMALS = [
  decimal(4, 1),
  decimal(15, 2),
  decimal(18, 0),
  decimal(18, 10),
  decimal(30, 10),
  decimal(38, 0),
  decimal(38, 37),
];
export const NUMBERS = [...INTEGERS, ...DECIMALS, DOUBLE];
export const ALL_TYPES = [BOOLEAN, ...NUMBERS, VARCHAR, DATE, TIMESTAMP];

const BITS = { TINYINT: 8n, SMALLINT: 16n, INTEGER: 32n, BIGINT: 64n };
const LAST_DAY = 2 ** 31 - 2;

/** The least and greatest scaled value of an integer or DECIMAL type. */
export function rangeOf(type: SqlType): [bigint, bigint] {
  if (type.name === 'DECIMAL') return [1n - 10n ** BigInt(type.precision), 10n ** BigInt(type.precision) - 1n];
  const limit = 1n << (BITS[type.name] - 1n);
  return [-limit, limit - 1n];
}

export function exactValue(type: SqlType, scaled: bigint): Value {
  return type.name === 'DECIMAL' || type.name === 'BIGINT' ? scaled : Number(scaled);
}

/** Scaled values of every magnitude. */
export function anyScaled(type: SqlType) {
  const [min, max] = rangeOf(type);
  const shifts = fc.integer({ min: 0, max: max.toString(2).length });
  return fc.tuple(fc.bigInt({ min, max }), shifts).map(([value, shift]) => value >> BigInt(shift));
}

function some<T>(arbitrary: fc.Arbitrary<T>): T[] {
  return fc.sample(fc.noBias(arbitrary), { seed: 2048, numRuns: 4 });
}

function nonNullSamples(type: SqlType): Value[] {
  switch (type.name) {
    case 'NULL':
      return [];
    case 'BOOLEAN':
      return [0, 1];
    case 'DOUBLE':
      return [
        0,
        -0,
        1,
        -1,
        0.285,
        0.49999999999999994,
        2.5,
        -3.5,
        127.5,
        -128.5,
        999.95,
        2147483647.4,
        2 ** 53,
        -(2 ** 63),
        2 ** 63,
      ].concat([1e37, 1e38, 1.7e308, 5e-324, Infinity, -Infinity, NaN], some(fc.integer().map((value) => value / 977)));
    case 'VARCHAR':
      return [
        '',
        '1',
        '-7',
        '2.55',
        '300',
        'true',
        '2024-02-29',
        '2024-02-29 12:30:00',
        'Straße é😀',
        'a long text, first',
        'a long text, second',
      ];
    case 'DATE':
      return [
        0,
        -1,
        19782,
        11016,
        -719163,
        106751991,
        106751992,
        -106751991,
        -106751992,
        LAST_DAY,
        -LAST_DAY,
        LAST_DAY + 1,
        -LAST_DAY - 1,
      ];
    case 'TIMESTAMP':
      return [0n, -1n, 19782n * 86400_000000n, 1709209800_000000n, 2n ** 63n - 2n, 2n ** 63n - 1n, 1n - 2n ** 63n];
    default: {
      const [min, max] = rangeOf(type);
      const unit = type.name === 'DECIMAL' ? 10n ** BigInt(type.scale) : 1n;
      const edges = [0n, 1n, -unit, (5n * unit) / 2n, (-15n * unit) / 10n, 7n * unit, min, max];
      return [...edges, ...some(anyScaled(type))].map((scaled) => exactValue(type, scaled));
    }
  }
}

/** Edges, a few seeded values, and NULL. */
export function samplesOf(type: SqlType): Value[] {
  return [...nonNullSamples(type), null];
}

export function combinations<T>(...lists: T[][]): T[][] {
  return lists.reduce<T[][]>((rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])), [[]]);
}
