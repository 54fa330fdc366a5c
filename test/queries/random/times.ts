import { typeNamed } from './types.js';

const [BIGINT, VARCHAR, DATE, TIME, TIMESTAMP] = ['BIGINT', 'VARCHAR', 'DATE', 'TIME', 'TIMESTAMP'].map(typeNamed);
const UNITS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'second'];
const TIME_PARTS = ['hour', 'minute', 'millisecond', 'epoch_us'];

/** Weighted choices of a function of a term, if that is a date, a time or an interval. */
export function timeFunctions(random, { sql, type }) {
  const isMoment = type.family === 'time';
  const timestamp = `CAST(${sql} AS TIMESTAMP)`;
  const unit = () => `'${random.pick(UNITS)}'`;
  const width = () => `INTERVAL '${random.pick(['1 day', '1 month', '90 minutes', '2 weeks'])}'`;
  const sign = () => random.pick(['+', '-']);
  const choice = (applies, result, text) => [applies && 1, () => ({ sql: text(), type: result })];
  return [
    choice(isMoment, BIGINT, () => `${random.pick(['year', 'month', 'dayofweek', 'week'])}(${sql})`),
    choice(isMoment || ['TIME', 'INTERVAL'].includes(type.name), BIGINT, () => `${random.pick(TIME_PARTS)}(${sql})`),
    choice(isMoment, TIMESTAMP, () => `date_trunc(${unit()}, ${timestamp})`),
    choice(isMoment, TIMESTAMP, () => `time_bucket(${width()}, ${timestamp})`),
    choice(isMoment, type === DATE ? TIMESTAMP : type, () => `(${sql} ${sign()} ${width()})`),
    choice(isMoment, BIGINT, () => `date_diff(${unit()}, ${timestamp}, TIMESTAMP '2024-02-29 06:00:00')`),
    choice(isMoment, VARCHAR, () => `strftime(${sql}, '%b %d')`),
    choice(isMoment, DATE, () => `last_day(${sql})`),
    choice(isMoment, TIME, () => `CAST(${timestamp} AS TIME)`),
    choice(type === TIME, TIME, () => `(${sql} ${sign()} ${width()})`),
    choice(type.name === 'INTERVAL', TIMESTAMP, () => `(DATE '2024-01-31' ${sign()} ${sql})`),
  ];
}
