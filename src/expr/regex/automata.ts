import { MorselError } from '../../types/errors.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { describeValue } from '../describe.js';
import { Automaton } from './automaton.js';
import type { RegexGoal, RegexProgram } from './compile-regex.js';
import { compileRegex } from './compile-regex.js';

/** This is room for some hundreds of small patterns, as a join with a table of rules brings. */
const MAX_KEPT_BYTES = 2 ** 23;

export function invalid(what: string, text: string, reason: string): MorselError {
  return new MorselError('CONVERSION', `Invalid ${what} ${describeValue(VARCHAR, text)}: ${reason}`);
}

/** The automata of the patterns that one call in a query has met. They live in `home`. */
export class Automata {
  private readonly kept: Map<string, Automaton> = new Map();
  private arena: Pointer = 0;
  private keptBytes = 0;

  constructor(
    private readonly goal: RegexGoal,
    private readonly home: Scratch,
  ) {}

  /** The automaton is valid until the next call. */
  get(pattern: string, flags: string): Automaton {
    const { heap } = this.home;
    const key = `${flags} ${pattern}`;
    const known = this.kept.get(key);
    if (known) {
      this.keptBytes += known.growIfCramped();
      if (this.keptBytes <= MAX_KEPT_BYTES || this.kept.size === 1) return known;
    }
    if (this.keptBytes > MAX_KEPT_BYTES) {
      for (const { address } of this.kept.values()) heap.free(address);
      this.kept.clear();
      this.keptBytes = 0;
    }
    this.arena ||= this.home.createArena();
    const automaton = new Automaton(this.compile(pattern, flags), heap, this.arena);
    this.kept.set(key, automaton);
    this.keptBytes += heap.kernels.ownedBytes(automaton.address);
    return automaton;
  }

  private compile(pattern: string, flags: string): RegexProgram {
    try {
      return compileRegex(pattern, flags, this.goal);
    } catch (error) {
      throw error instanceof SyntaxError ? invalid('regular expression', pattern, error.message) : error;
    }
  }
}
