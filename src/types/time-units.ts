import { IntervalField } from '../bindings/generated.js';

export interface TimeUnit {
  readonly field: IntervalField;
  /** How many of the field it is. */
  readonly size: number;
  /** Whether `INTERVAL (1.5) unit` keeps the half. */
  readonly takesFractions?: boolean;
}

export const TIME_UNITS = {
  millennium: { field: IntervalField.Months, size: 12_000 },
  century: { field: IntervalField.Months, size: 1200 },
  decade: { field: IntervalField.Months, size: 120 },
  year: { field: IntervalField.Months, size: 12 },
  quarter: { field: IntervalField.Months, size: 3 },
  month: { field: IntervalField.Months, size: 1 },
  week: { field: IntervalField.Days, size: 7 },
  day: { field: IntervalField.Days, size: 1 },
  hour: { field: IntervalField.Microseconds, size: 3600e6 },
  minute: { field: IntervalField.Microseconds, size: 60e6 },
  second: { field: IntervalField.Microseconds, size: 1e6, takesFractions: true },
  millisecond: { field: IntervalField.Microseconds, size: 1e3, takesFractions: true },
  microsecond: { field: IntervalField.Microseconds, size: 1 },
} as const satisfies Record<string, TimeUnit>;

export type UnitName = keyof typeof TIME_UNITS;

/** Each begins with the name of a unit or a date part, which is also the name of the function that extracts it. */
const SPELLINGS = [
  'millennium millenniums millennia mil mils',
  'century centuries cent c',
  'decade decades dec decs',
  'year years yr yrs y',
  'quarter quarters',
  'month months mon mons',
  'week weeks weekofyear w',
  'day days dayofmonth d',
  'hour hours hr hrs h',
  'minute minutes min mins m',
  'second seconds sec secs s',
  'millisecond milliseconds msecond mseconds msec msecs ms',
  'microsecond microseconds usecond useconds usec usecs us',
  'dayofweek weekday dow',
  'dayofyear doy',
  'isodow',
  'isoyear',
  'yearweek',
  'epoch',
  'julian',
  'era',
  'timezone',
  'timezone_hour',
  'timezone_minute',
].map((line) => line.split(' '));

export const PART_NAMES: readonly string[] = SPELLINGS.map(([name]) => name);

export function partNamed(spelling: string): string | undefined {
  return SPELLINGS.find((spellings) => spellings.includes(spelling.toLowerCase()))?.[0];
}

export function unitNamed(spelling: string): UnitName | undefined {
  const name = partNamed(spelling) ?? '';
  return name in TIME_UNITS ? (name as UnitName) : undefined;
}
