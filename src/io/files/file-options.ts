import type { OptionValue } from '../../sql/ast.js';
import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';

/** Hands out a statement's options one by one, so that the options which nobody asked for can be refused. */
export class FileOptions {
  readonly rest: Map<string, OptionValue>;
  private readonly asked: string[] = [];

  constructor(given: Iterable<readonly [string, OptionValue]>) {
    this.rest = new Map(given);
  }

  /** The names are synonyms. */
  take(...names: string[]): OptionValue | undefined {
    this.asked.push(...names);
    const name = names.find((synonym) => this.rest.has(synonym)) ?? names[0];
    const value = this.rest.get(name);
    this.rest.delete(name);
    return value;
  }

  /** `wanted` says in words what the pattern allows. */
  text(names: string[], pattern: RegExp, wanted: string): string | undefined {
    const value = this.take(...names);
    if (value === undefined) return undefined;
    if (typeof value !== 'object' && pattern.test(String(value))) return String(value);
    throw new MorselError('BINDER', harmless(`The option ${names[0]} must be ${wanted}, not ${JSON.stringify(value)}`));
  }

  flag(name: string, byDefault: boolean = false): boolean {
    const text = this.text([name], /^(true|false|1|0)$/i, 'true or false');
    return text === undefined ? byDefault : /^[t1]/i.test(text);
  }

  /** Refuses the remaining options of an API call, which takes `others` too. */
  refuseRestOfCall(call: string, others: readonly string[]): void {
    for (const name of this.rest.keys()) {
      const hint = didYouMean(name, [...this.asked, ...others], true);
      throw new MorselError('BINDER', harmless(`Unknown option "${name}" of ${call}.${hint}`));
    }
  }

  refuseRest(purpose: string): void {
    for (const name of this.rest.keys()) {
      const message = `The option "${name}" is not supported for ${purpose}.${didYouMean(name, this.asked)}`;
      throw new MorselError('UNSUPPORTED', harmless(message));
    }
  }
}
