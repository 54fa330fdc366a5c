import { MorselError } from '../types/errors.js';
import { didYouMean } from '../types/nearest-match.js';

/** Which values an option takes. `expected` ends the sentence "The option x must be ...". */
export interface OptionRule {
  readonly expected: string;
  accepts(value: unknown): boolean;
}

/** The compiler demands a rule for every option of the type. */
export type OptionRules<Options> = { readonly [Name in keyof Options]-?: OptionRule };

/** A call that takes no options declares this, so that any it is given are refused and not ignored. */
export type NoOptions = Readonly<Record<string, never>>;

export function oneOf(...choices: string[]): OptionRule {
  return { expected: `'${choices.join("' or '")}'`, accepts: (value) => choices.includes(value as string) };
}

/**
 * The value's class, such as `Object`, `Array` or `Map`. Unlike `instanceof`, this works for values of another realm
 * too.
 */
function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

function describe(value: unknown): string {
  if (typeof value === 'string') return `'${value}'`;
  const isPrintable = value === null || typeof value === 'number' || typeof value === 'boolean';
  return isPrintable ? String(value) : `a value of type ${kindOf(value)}`;
}

function unknownOption(call: string, name: string, known: readonly string[]): MorselError {
  const hint = known.length > 0 ? `${didYouMean(name, known, true)} It takes ${known.join(', ')}` : ' It takes none';
  return new MorselError('BINDER', `Unknown option "${name}" of ${call}.${hint}`);
}

/** Throws unless each option is known and has a value that its rule accepts. `undefined` stands for the default. */
export function checkOptions(call: string, options: unknown, rules: Readonly<Record<string, OptionRule>> = {}): void {
  if (options === undefined || options === null) return;
  const isPlain = Object.getPrototypeOf(options) === Object.prototype;
  if (!isPlain && kindOf(options) !== 'Object')
    throw new MorselError('BINDER', `The options of ${call} must be an object, not ${describe(options)}`);
  const given = Object.keys(options);
  for (let index = 0; index < given.length; index++) {
    if (!Object.hasOwn(rules, given[index])) throw unknownOption(call, given[index], Object.keys(rules));
  }
  // Going by the rules also reaches the options that are inherited.
  const names = isPlain ? given : Object.keys(rules);
  for (let index = 0; index < names.length; index++) {
    const name = names[index];
    const value = (options as Record<string, unknown>)[name];
    if (value !== undefined && !rules[name].accepts(value))
      throw new MorselError('BINDER', `The option ${name} must be ${rules[name].expected}, not ${describe(value)}`);
  }
}
