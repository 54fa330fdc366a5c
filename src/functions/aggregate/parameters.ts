import { castTo } from '../../expr/coercion.js';
import { keyed, sortKey } from '../../expr/ordering.js';
import type { SqlType } from '../../types/sql-type.js';
import { BOOLEAN, DOUBLE, isNumeric, TIMESTAMP } from '../../types/sql-type.js';
import type { AggregateParameter } from './aggregate-function.js';

export const ANY: AggregateParameter = { text: 'ANY', accepts: () => true };
/** A value that is only compared. */
export const SORT_KEY: AggregateParameter = { ...ANY, convert: sortKey };
/** A value that is compared, and may be the result. The overload must then `finish` with `unkeyed`. */
export const KEYED: AggregateParameter = { ...ANY, convert: keyed };

export function oneOf(...names: SqlType['name'][]): AggregateParameter {
  return { text: names.join(' | '), accepts: ({ name }) => names.includes(name) };
}

export function castParameter(parameter: AggregateParameter, type: SqlType): AggregateParameter {
  return { ...parameter, convert: (arg) => castTo(arg, type) };
}

/** The integer types that a BIGINT holds, and then the wider ones that kernels compute with. */
export const INTEGERS = ['TINYINT', 'SMALLINT', 'INTEGER', 'BIGINT', 'UTINYINT', 'USMALLINT', 'UINTEGER'] as const;
export const WIDE_INTEGERS = ['UBIGINT', 'HUGEINT'] as const;
export const NUMBER: AggregateParameter = {
  ...oneOf(...INTEGERS, ...WIDE_INTEGERS, 'UHUGEINT', 'DECIMAL', 'FLOAT', 'DOUBLE'),
  accepts: isNumeric,
};
export const REAL = castParameter({ ...NUMBER, text: 'DOUBLE' }, DOUBLE);
export const UHUGEINT_AS_DOUBLE = castParameter(oneOf('UHUGEINT'), DOUBLE);
export const TRUTH_VALUE = castParameter(oneOf('BOOLEAN'), BOOLEAN);
export const DATE_AS_TIMESTAMP = castParameter(oneOf('DATE'), TIMESTAMP);
export const RESCALED = oneOf('TIMESTAMP_S', 'TIMESTAMP_MS', 'TIMESTAMP_NS');
export const RESCALED_AS_TIMESTAMP = castParameter(RESCALED, TIMESTAMP);
export const MOMENT = oneOf('TIME', 'TIMESTAMP', 'TIMESTAMPTZ');
