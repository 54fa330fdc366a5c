// Thompson's construction, for the automaton that assembly/regex/program.ts describes.

import { Neighbour, RegexOpcode } from '../../bindings/generated.js';
import { type Alphabet, alphabetOf } from './alphabet.js';
import { ANY_CHARACTER, type CharacterSet, rangesOf } from './character-set.js';
import { factsOf, type MatchFacts } from './match-facts.js';
import { parsePattern, WORD_CHARACTERS } from './parse-pattern.js';
import type { Assertion, Pattern, Repetition } from './pattern.js';

const MAX_INSTRUCTIONS = 250_000;
/** SQL can name no later group. */
const MAX_GROUP = 9;

/** What is asked: whether any part of a text matches, whether all of it does, or where the match and its groups are. */
export type RegexGoal = 'part' | 'whole' | 'groups' | 'all groups';

/** The operand of `Take` is an index into the program's sets. */
type Instruction = [opcode: RegexOpcode, next: number, operand: number];

export interface RegexProgram extends MatchFacts {
  readonly instructions: readonly Readonly<Instruction>[];
  readonly sets: readonly CharacterSet[];
  readonly alphabet: Alphabet;
  readonly slotCount: number;
  readonly looksBehind: boolean;
}

const { Edge, LineFeed, Word } = Neighbour;
const HOLDS: Readonly<Record<Assertion, (before: number, after: number) => boolean>> = {
  textStart: (before) => before === Edge,
  textEnd: (_, after) => after === Edge,
  lineStart: (before) => before === Edge || before === LineFeed,
  lineEnd: (_, after) => after === Edge || after === LineFeed,
  wordEdge: (before, after) => (before === Word) !== (after === Word),
  noWordEdge: (before, after) => (before === Word) === (after === Word),
};

function canBeEmpty(pattern: Pattern): boolean {
  if (pattern.kind === 'sequence') return pattern.items.every(canBeEmpty);
  if (pattern.kind === 'choice') return pattern.items.some(canBeEmpty);
  if (pattern.kind === 'repetition' && pattern.least === 0) return true;
  return 'item' in pattern ? canBeEmpty(pattern.item) : pattern.kind === 'assertion';
}

/**
 * The assembler works from the end of the pattern, so each part is given the instruction that follows it, and returns
 * its own first instruction.
 */
class Assembler {
  /** The first instruction is filled in last. */
  readonly instructions: Instruction[] = [[RegexOpcode.Match, 0, 0]];
  readonly sets: CharacterSet[] = [];
  looksBehind = false;
  private readonly setNumbers: Map<string | number, number> = new Map();

  constructor(private readonly slotCount: number) {}

  add(...instruction: Instruction): number {
    if (this.instructions.length === MAX_INSTRUCTIONS) throw new SyntaxError('expression too large');
    return this.instructions.push(instruction) - 1;
  }

  pattern(pattern: Pattern, next: number): number {
    switch (pattern.kind) {
      case 'set':
        return this.add(RegexOpcode.Take, next, this.numberOf(pattern.set));
      case 'assertion':
        return this.assertion(pattern.assertion, next);
      case 'sequence':
        return pattern.items.reduceRight((after, item) => this.pattern(item, after), next);
      case 'choice':
        return pattern.items
          .map((item) => this.pattern(item, next))
          .reduceRight((others, first) => this.add(RegexOpcode.Split, first, others));
      case 'group': {
        const slot = 2 * pattern.number;
        if (slot >= this.slotCount) return this.pattern(pattern.item, next);
        return this.add(RegexOpcode.Save, this.pattern(pattern.item, this.add(RegexOpcode.Save, next, slot + 1)), slot);
      }
      case 'repetition':
        return this.repetition(pattern, next);
    }
  }

  private numberOf(set: CharacterSet): number {
    const key = set.length === 2 && set[1] === set[0] + 1 ? set[0] : set.join();
    const number = this.setNumbers.get(key) ?? this.sets.push(set) - 1;
    this.setNumbers.set(key, number);
    return number;
  }

  private assertion(assertion: Assertion, next: number): number {
    if (!assertion.startsWith('text')) {
      // The alphabet must tell apart what the assertion does.
      this.numberOf(rangesOf(assertion.startsWith('line') ? '\n\n' : WORD_CHARACTERS));
      this.looksBehind = true;
    }
    let cases = 0;
    for (let bit = 0; bit < 16; bit++) cases |= Number(HOLDS[assertion](bit >> 2, bit & 3)) << bit;
    return this.add(RegexOpcode.Assert, next, cases);
  }

  private repetition({ item, least, most, isGreedy }: Repetition, next: number): number {
    const optional = (body: number): Instruction =>
      isGreedy ? [RegexOpcode.Split, body, next] : [RegexOpcode.Split, next, body];
    let first = next;
    let copies = least;
    if (most === Infinity) {
      const loop = this.add(...optional(next));
      first = this.pattern(item, loop);
      this.instructions[loop] = optional(first);
      // A thread cannot pass one instruction twice in one place, so an empty round needs a way in of its own.
      if (least === 0) return canBeEmpty(item) ? this.add(...optional(first)) : loop;
      copies--;
    } else {
      for (let count = least; count < most; count++) first = this.add(...optional(this.pattern(item, first)));
    }
    for (; copies > 0; copies--) first = this.pattern(item, first);
    return first;
  }
}

/** `flags` are those of `parsePattern`. A pattern that is not valid throws a `SyntaxError`. */
export function compileRegex(source: string, flags: string, goal: RegexGoal): RegexProgram {
  const { pattern, groupCount } = parsePattern(source, flags);
  const edge = (assertion: Assertion): Pattern => ({ kind: 'assertion', assertion });
  const whole: Pattern =
    goal === 'whole'
      ? { kind: 'sequence', items: [edge('textStart'), pattern, edge('textEnd')] }
      : { kind: 'group', number: 0, item: pattern };
  const lastGroup = goal === 'groups' ? Math.min(groupCount, MAX_GROUP) : groupCount;
  const slotCount = goal.endsWith('groups') ? 2 * (lastGroup + 1) : 0;
  const assembler = new Assembler(slotCount);
  const first = assembler.pattern(whole, assembler.add(RegexOpcode.Match, 0, 0));
  const facts = factsOf(whole);
  const later = facts.isAnchored ? first : assembler.pattern({ kind: 'set', set: ANY_CHARACTER }, 0);
  const { instructions, sets, looksBehind } = assembler;
  instructions[0] = [RegexOpcode.Split, first, later];
  return {
    instructions,
    sets,
    alphabet: alphabetOf(sets),
    slotCount,
    looksBehind,

    ...facts,
  };
}
