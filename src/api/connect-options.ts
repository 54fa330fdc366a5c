import type { OptionRule, OptionRules } from './check-options.js';
import { OPEN_RULES, TABLE_RULES } from './option-rules.js';

/** The limits of a connection. No SQL can loosen any of them. */
export interface ConnectOptions {
  /** Writes fail with `DENIED`, except writes to the connection's temporary objects. */
  readOnly?: boolean;
  /** No other schema exists for the connection. A view that the database has made in this one may read anything. */
  schema?: string;
  /** The first value of the connection's setting `TimeZone`. By default that of `open`. */
  timeZone?: string;
  /** Whether the connection may use the files, registered files and URLs that the database may. By default it may not. */
  files?: boolean;
  /** A call that runs for more milliseconds fails with `LIMIT`. */
  timeout?: number;
  /** A result of more rows fails with `LIMIT`. */
  maxRows?: number;
  /** The bytes that each statement may take, and again the connection's temporary tables, and again its variables. */
  memoryLimit?: number;
}

/** A timer that is longer than this fires at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

const TIMEOUT: OptionRule = {
  expected: `a number of milliseconds above 0, and at most ${MAX_TIMEOUT_MS}`,
  accepts: (value) => typeof value === 'number' && value > 0 && value <= MAX_TIMEOUT_MS,
};

export const CONNECT_RULES: OptionRules<ConnectOptions> = {
  readOnly: OPEN_RULES.files,
  schema: TABLE_RULES.schema,
  timeZone: OPEN_RULES.timeZone,
  files: OPEN_RULES.files,
  timeout: TIMEOUT,
  maxRows: {
    expected: 'a whole number of 0 or more',
    accepts: (value) => Number.isInteger(value) && Number(value) >= 0,
  },
  memoryLimit: OPEN_RULES.memoryLimit,
};
