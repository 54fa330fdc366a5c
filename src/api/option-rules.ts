import type { ArrowOptions, CallOptions, InsertOptions, TableName } from '../engine/call-options.js';
import { classOf } from '../io/js-values.js';
import type { RowOptions } from '../io/rows/row-options.js';
import { findZone } from '../types/time-zone.js';
import { parseUrl, WEB_URL } from '../types/url.js';
import { MIN_MEMORY_BYTES } from '../wasm/create-heap.js';
import { type OptionRule, type OptionRules, oneOf } from './check-options.js';
import type { OpenOptions, RowsOptions, WatchOptions, WatchRowsOptions } from './options.js';

const MAX_THREADS = 64;

export const BOOLEAN: OptionRule = { expected: 'true or false', accepts: (value) => typeof value === 'boolean' };
const NAME: OptionRule = { expected: 'a name', accepts: (value) => typeof value === 'string' && value !== '' };
export const FUNCTION: OptionRule = { expected: 'a function', accepts: (value) => typeof value === 'function' };

/** A signal is known by its shape, since it may come from another realm. As for `fetch`, `null` is no signal. */
const SIGNAL: OptionRule = {
  expected: 'an AbortSignal',
  accepts: (value) =>
    value === null || (typeof value === 'object' && 'aborted' in value && 'addEventListener' in value),
};

function isPrefix(value: unknown): boolean {
  const url = parseUrl(String(value));
  return url !== undefined && WEB_URL.test(url.href) && url.href === url.origin + url.pathname;
}

export const OPEN_RULES: OptionRules<OpenOptions> = {
  path: { ...NAME, expected: 'the path of a file' },
  from: {
    expected: 'bytes, a Blob or a URL',
    accepts: (value) => ArrayBuffer.isView(value) || /^(String|ArrayBuffer|Blob|File|URL)$/.test(classOf(value)),
  },
  readOnly: BOOLEAN,
  durability: oneOf('full', 'relaxed'),
  wait: {
    expected: 'true, false or an AbortSignal',
    accepts: (value) => BOOLEAN.accepts(value) || SIGNAL.accepts(value),
  },
  threads: {
    expected: `a whole number from 1 to ${MAX_THREADS}`,
    accepts: (value) => typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= MAX_THREADS,
  },
  memoryLimit: {
    expected: `at least ${MIN_MEMORY_BYTES} bytes`,
    accepts: (value) => typeof value === 'number' && value >= MIN_MEMORY_BYTES,
  },
  files: BOOLEAN,
  urls: {
    expected: 'true, false or an array of http or https URLs without a query',
    accepts: (value) => typeof value === 'boolean' || (Array.isArray(value) && value.every(isPrefix)),
  },
  timeZone: {
    expected: "the name of a time zone, such as 'Europe/Berlin'",
    accepts: (value) => typeof value === 'string' && findZone(value) !== undefined,
  },
  wasm: {
    expected: 'a WebAssembly.Module or a URL',
    accepts: (value) => typeof value === 'string' || value instanceof URL || value instanceof WebAssembly.Module,
  },
};

export const CALL_RULES: OptionRules<CallOptions> = { signal: SIGNAL, onProgress: FUNCTION };

export const ARROW_RULES: OptionRules<ArrowOptions> = { ...CALL_RULES, decimals: oneOf('double') };

const VALUE_RULES: OptionRules<RowOptions> = {
  bigints: oneOf('auto', 'always', 'string'),
  decimals: oneOf('number', 'string', 'double'),
  timestamps: oneOf('date', 'string'),
  rowMode: oneOf('object', 'array'),
};

export const ROWS_RULES: OptionRules<RowsOptions> = { ...CALL_RULES, ...VALUE_RULES };

export const TABLE_RULES: OptionRules<Exclude<TableName, string>> = { schema: NAME, name: NAME };

export const INSERT_RULES: OptionRules<InsertOptions> = {
  ...CALL_RULES,
  create: BOOLEAN,
  onConflict: oneOf('error', 'replace', 'ignore'),
};

export const WATCH_RULES: OptionRules<WatchOptions> = {
  params: { expected: 'an array or an object', accepts: (value) => typeof value === 'object' },
  as: oneOf('arrow', 'rows'),
  interval: {
    expected: 'a number of milliseconds',
    accepts: (value) => typeof value === 'number' && value >= 0 && value < Infinity,
  },
  decimals: ARROW_RULES.decimals,
  onError: FUNCTION,
  signal: SIGNAL,
};

export const WATCH_ROWS_RULES: OptionRules<WatchRowsOptions> = { ...WATCH_RULES, ...VALUE_RULES };
