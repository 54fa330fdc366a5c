import type { Call, Expression, FileReference, ParsedStatement, Query, Statement } from './ast.js';
import { TokenCursor } from './token-cursor.js';

/** Levels of the parser's own recursion. Each takes several stack frames, here and in later passes. */
export const MAX_NESTING = 256;

/** Levels of the tree, where each link of a chain such as `a + b + c` is one. Later passes recurse over them. */
export const MAX_TREE_DEPTH = 1000;

/** What all the rules of the grammar share. Expressions and queries hold each other, so both are reached from here. */
export abstract class ParseContext extends TokenCursor {
  /** The files that the statement being read refers to. */
  files: FileReference[] = [];
  functionNames: Set<string> = new Set();
  parameterCount: number = 0;
  /** How many stars and `#n` have been read in expressions. */
  starCount: number = 0;
  /** The highest parameter number in the whole script so far. A `?` takes the number after it. */
  private highestParameter: number = 0;
  /** The named parameters of the whole script so far, or of the statement in a `PREPARE`. */
  private parameterNames: string[] = [];
  private nesting: number = 0;
  /** The level of the deepest node so far in the innermost `nested` rule. */
  private deepest: number = 0;

  abstract expression(): Expression;
  abstract query(): Query;

  /** Reads a statement, with what it refers to. One that is prepared numbers its own parameters. */
  statement(rule: (parser: ParseContext) => Statement, isPrepared = false): ParsedStatement {
    const { highestParameter, parameterNames: outerNames } = this;
    if (isPrepared) [this.highestParameter, this.parameterNames] = [0, []];
    const statement = rule(this);
    const { parameterCount, parameterNames, files } = this;
    const parsed = { statement, parameterCount, parameterNames, files, functionNames: [...this.functionNames] };
    if (isPrepared) [this.highestParameter, this.parameterNames] = [highestParameter, outerNames];
    this.files = [];
    this.functionNames = new Set();
    this.parameterCount = 0;
    return parsed;
  }

  private numberOf(text: string, at: number): number {
    const names = this.parameterNames;
    const isNamed = /^\$\D/.test(text);
    if (isNamed ? this.highestParameter > names.length : names.length > 0)
      throw this.unsupported('both named and numbered parameters in one script', at);
    if (!isNamed) return text === '?' ? this.highestParameter + 1 : Number(text.slice(1));
    const name = text.slice(1).toLowerCase();
    return names.indexOf(name) + 1 || names.push(name);
  }

  parameter(): Expression {
    const { text, at } = this.next();
    const number = this.numberOf(text, at);
    if (number < 1) throw this.error('SYNTAX', 'Parameters are numbered from 1.', at);
    if (number >= 2 ** 32) throw this.error('LIMIT', 'No array of parameters can be this long.', at);
    this.highestParameter = Math.max(this.highestParameter, number);
    this.parameterCount = Math.max(this.parameterCount, number);
    return { kind: 'parameter', index: number - 1, at };
  }

  /** Makes a call with plain arguments. The name is in lower case. */
  call(name: string, args: Expression[], at: number): Call {
    this.functionNames.add(name);
    return { kind: 'call', name, args, distinct: false, star: false, at };
  }

  operator(name: string, args: Expression[], at: number): Expression {
    this.functionNames.add(name.toLowerCase());
    return { kind: 'operator', name, args, at };
  }

  /** Every cycle of the grammar must pass through here. */
  nested<Node>(rule: () => Node): Node {
    if (++this.nesting > MAX_NESTING)
      throw this.error('LIMIT', `SQL can be nested at most ${MAX_NESTING} levels deep.`);
    const deepestOutside = this.deepest;
    this.deepest = this.nesting;
    const node = rule();
    this.deepest = Math.max(this.deepest, deepestOutside);
    this.nesting--;
    return node;
  }

  /** Notes that all that the innermost `nested` rule has read becomes the child of a new node. */
  deepen(levels = 1): void {
    this.deepest += levels;
    if (this.deepest > MAX_TREE_DEPTH) {
      throw this.error('LIMIT', `A chain of operators or joins can be at most ${MAX_TREE_DEPTH} levels deep.`);
    }
  }
}
