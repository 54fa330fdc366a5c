import type { SqlType } from './sql-type.js';

/**
 * One SQL value in the form that a vector holds it:
 * - number: BOOLEAN (0 or 1), TINYINT to INTEGER, DATE (days since 1970), DOUBLE
 * - bigint: BIGINT, TIMESTAMP (microseconds since 1970), DECIMAL (times 10 ** scale)
 * - string: VARCHAR
 */
export type Value = number | bigint | string | null;

export interface TypedValue {
  readonly type: SqlType;
  readonly value: Value;
}
