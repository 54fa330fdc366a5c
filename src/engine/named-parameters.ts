import { classOf } from '../io/js-values.js';
import { MorselError } from '../types/errors.js';
import { didYouMean } from '../types/nearest-match.js';

/** The values of `$name` parameters, in the order of `names`, which are in lower case. A key must name exactly one. */
export function valuesByName(names: readonly string[], given: unknown): unknown[] {
  const fail = (message: string): MorselError => new MorselError('BINDER', message);
  if (given !== undefined && given !== null && classOf(given) !== 'Object')
    throw fail(`Named parameters take an object, such as { ${names.join(', ')} }`);
  const values = new Map<string, unknown>();
  for (const [key, value] of Object.entries(given ?? {})) {
    const name = key.toLowerCase();
    if (!names.includes(name)) throw fail(`The SQL has no parameter $${key}.${didYouMean(key, names)}`);
    if (values.has(name)) throw fail(`The parameter $${name} is given twice`);
    values.set(name, value);
  }
  const missing = names.find((name) => !values.has(name));
  if (missing) throw fail(`The parameter $${missing} was given no value`);
  return names.map((name) => values.get(name));
}
