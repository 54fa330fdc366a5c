import { isMissing } from '../../functions/missing.js';
import { DEFAULT_SETTINGS, NULL_ORDERS, type Settings, settingNamed } from '../../pipeline/settings.js';
import type { Statement } from '../../sql/ast.js';
import { errorAt } from '../../sql/source-error.js';
import { didYouMean } from '../../types/nearest-match.js';
import { findZone, unknownZone } from '../../types/time-zone.js';
import type { Catalog } from '../catalog.js';
import { OPTIONAL_PASSES } from '../passes/passes.js';
import { parseSearchPath } from './search-path.js';

type Given = string | number | boolean;
type SettingName = Exclude<keyof Settings, 'disabled_passes' | 'search_path'>;

const SETTING_NAMES = Object.keys(DEFAULT_SETTINGS).filter((name) => name !== 'disabled_passes');

const MAX_TIMER_MS = 2 ** 31 - 1;

/** Any other number goes from 1 to its default. */
const RANGES: Partial<Record<string, readonly [least: number, most: number]>> = {
  transaction_timeout: [1, MAX_TIMER_MS],
  http_timeout: [1, 86_400],
  http_retries: [0, 100],
};

const CHOICES: Partial<Record<string, readonly string[]>> = {
  calendar: ['gregorian'],
  default_null_order: NULL_ORDERS,
  default_order: ['ascending', 'asc', 'descending', 'desc'],
  join_method: ['auto', 'index', 'hash', 'merge'],
  morsel_queue: ['auto', 'shared', 'individual'],
  lambda_syntax: ['default', 'enable_single_arrow', 'disable_single_arrow'],
  shared_scan: ['auto', 'on', 'off'],
};

/** DuckDB's settings that `open` decides here. */
const OPTIONS_OF_OPEN = /^((worker_)?threads|memory_limit|max_memory|enable_external_access)$/;

/** An order of NULLs goes by several names, among them those of the databases that have it. */
function nullOrderNamed(text: string): string {
  const order = text.replace(/^(nulls? )?(first|last)$/, 'nulls_$2');
  return /^(sqlite|mysql)$/.test(order) ? NULL_ORDERS[2] : order === 'postgres' ? NULL_ORDERS[3] : order;
}

/** The value in the setting's own type, or else what the setting takes. */
function convert(name: string, fallback: Given, given: Given): { value: Given } | { expected: string } {
  const lower = String(given).toLowerCase();
  const text = name === 'default_null_order' ? nullOrderNamed(lower) : lower;
  if (typeof fallback === 'number') {
    const [least, most] = RANGES[name] ?? [1, fallback];
    const isValid = /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most;
    return isValid ? { value: Number(text) } : { expected: `a whole number from ${least} to ${most}` };
  }
  const choices = CHOICES[name] ?? ['true', 'false'];
  if (!choices.includes(text)) return { expected: `one of ${choices.join(', ')}` };
  return { value: typeof fallback === 'boolean' ? text === 'true' : text };
}

export function isSetting(text: string): boolean {
  const name = settingNamed(text);
  return SETTING_NAMES.includes(name) || OPTIONAL_PASSES.includes(name);
}

/** The settings after a `SET`, or a `RESET` to what `initial` has. */
export function applySetting(
  settings: Settings,
  initial: Settings,
  { name: { text, at }, value }: Statement & { kind: 'set' },
  sql: string,
  catalog: Catalog,
): Settings {
  const name = settingNamed(text);
  if (name === 'search_path' || name === 'schema') {
    const path = parseSearchPath(String(value ?? ''), catalog);
    if (name === 'schema' && path.length > 1)
      throw errorAt('BINDER', 'schema takes one name, and search_path several', sql, at);
    return { ...settings, search_path: path.length > 0 ? path : initial.search_path };
  }
  const isPass = OPTIONAL_PASSES.includes(name);
  if (!isSetting(text)) {
    const hint = didYouMean(text, [...SETTING_NAMES, ...OPTIONAL_PASSES]);
    if (OPTIONS_OF_OPEN.test(name))
      throw errorAt('UNSUPPORTED', `Not supported: the setting ${name}. It is an option of open().`, sql, at);
    if (isMissing('setting', name)) throw errorAt('UNSUPPORTED', `Not supported: the setting ${name}.`, sql, at);
    throw errorAt('BINDER', `Unknown setting "${text}".${hint}`, sql, at);
  }
  if (name === 'timezone') {
    const zone = findZone(String(value ?? initial.timezone));
    if (!zone) throw errorAt('BINDER', unknownZone(String(value)), sql, at);
    return { ...settings, timezone: zone.name };
  }
  if (name === 'calendar' && String(value ?? initial.calendar).toLowerCase() !== initial.calendar)
    throw errorAt('UNSUPPORTED', `Not supported: a calendar other than ${initial.calendar}.`, sql, at);
  const fallback = isPass || initial[name as SettingName];
  const converted = convert(name, fallback, value ?? fallback);
  if ('expected' in converted) throw errorAt('BINDER', `${name} must be ${converted.expected}, not ${value}`, sql, at);
  if (!isPass) return { ...settings, [name]: converted.value };
  const others = settings.disabled_passes.filter((other) => other !== name);
  return { ...settings, disabled_passes: converted.value ? others : [...others, name] };
}
