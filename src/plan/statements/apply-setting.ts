import { DEFAULT_SETTINGS, type Settings } from '../../pipeline/settings.js';
import type { Statement } from '../../sql/ast.js';
import { errorAt } from '../../sql/source-error.js';
import { didYouMean } from '../../types/nearest-match.js';
import { findZone, unknownZone } from '../../types/time-zone.js';
import { OPTIONAL_PASSES } from '../passes/passes.js';

type Given = string | number | boolean;
type SettingName = Exclude<keyof Settings, 'disabled_passes'>;

const SETTING_NAMES = Object.keys(DEFAULT_SETTINGS).filter((name) => name !== 'disabled_passes');

const MAX_TIMER_MS = 2 ** 31 - 1;

const CHOICES: Partial<Record<string, readonly string[]>> = {
  calendar: ['gregorian'],
  join_method: ['auto', 'index', 'hash', 'merge'],
  morsel_queue: ['auto', 'shared', 'individual'],
  lambda_syntax: ['default', 'enable_single_arrow', 'disable_single_arrow'],
  shared_scan: ['auto', 'on', 'off'],
};

/** The value in the setting's own type, or else what the setting takes. */
function convert(name: string, fallback: Given, given: Given): { value: Given } | { expected: string } {
  const text = String(given).toLowerCase();
  if (typeof fallback === 'number') {
    const most = name === 'transaction_timeout' ? MAX_TIMER_MS : fallback;
    const isValid = /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most;
    return isValid ? { value: Number(text) } : { expected: `a whole number from 1 to ${most}` };
  }
  const choices = CHOICES[name] ?? ['true', 'false'];
  if (!choices.includes(text)) return { expected: `one of ${choices.join(', ')}` };
  return { value: typeof fallback === 'boolean' ? text === 'true' : text };
}

/** The settings after a `SET`, or a `RESET` to what `initial` has. */
export function applySetting(
  settings: Settings,
  initial: Settings,
  { name: { text, at }, value }: Statement & { kind: 'set' },
  sql: string,
): Settings {
  const name = text.toLowerCase();
  const isPass = OPTIONAL_PASSES.includes(name);
  if (!isPass && !SETTING_NAMES.includes(name)) {
    const hint = didYouMean(text, [...SETTING_NAMES, ...OPTIONAL_PASSES]);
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
