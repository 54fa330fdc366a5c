import { DEFAULT_SETTINGS, type Settings } from '../pipeline/settings.js';
import type { Statement } from '../sql/ast.js';
import { errorAt } from '../sql/source-error.js';
import { didYouMean } from '../types/nearest-match.js';

type Given = string | number | boolean;

const MAX_TIMER_MS = 2 ** 31 - 1;

const CHOICES: Partial<Record<keyof Settings, readonly string[]>> = {
  join_method: ['auto', 'index', 'hash', 'merge'],
  morsel_queue: ['auto', 'shared', 'individual'],
  shared_scan: ['auto', 'on', 'off'],
};

/** The value in the setting's own type, or else what the setting takes. */
function convert(name: keyof Settings, given: Given): { value: Given } | { expected: string } {
  const fallback = DEFAULT_SETTINGS[name];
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

/** The settings after a `SET` or `RESET`. */
export function applySetting(
  settings: Settings,
  { name: { text, at }, value }: Statement & { kind: 'set' },
  sql: string,
): Settings {
  const name = text.toLowerCase() as keyof Settings;
  if (!Object.hasOwn(DEFAULT_SETTINGS, name)) {
    throw errorAt('BINDER', `Unknown setting "${text}".${didYouMean(text, Object.keys(DEFAULT_SETTINGS))}`, sql, at);
  }
  const converted = convert(name, value ?? DEFAULT_SETTINGS[name]);
  if ('expected' in converted) throw errorAt('BINDER', `${name} must be ${converted.expected}, not ${value}`, sql, at);
  return { ...settings, [name]: converted.value };
}
