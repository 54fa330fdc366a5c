// The parser bounds what is written. These bound what it becomes once aliases, views and WITH queries are put in their
// places, since every later pass recurses over the result.

import { type Expr, isRowIndependent } from '../expr/expr.js';
import type { Located } from '../sql/ast.js';
import { MAX_NESTING, MAX_TREE_DEPTH } from '../sql/parse-context.js';
import { MorselError } from '../types/errors.js';
import { childrenOf, type LogicalNode, type SharedPlan } from './logical.js';

/** Leaves room for the casts that binding adds to the longest chain that the parser takes. */
const MAX_DEPTH = MAX_TREE_DEPTH + 200;
/** Choosing the order of this many takes some tenths of a second. */
const MAX_JOINED_TABLES = 512;
/** Aliases or views that each use the one before twice double the work at every level. This takes under a second. */
const MAX_REBOUND_TERMS = 500_000;
/** A `nullif` or a `BETWEEN` holds its operand twice, so nested ones double an expression at every level. */
const MAX_COPIED_TERMS = 100_000;
/** What a term may be copied to as a matter of course, as in a simple `CASE` or a list of row values. */
const COPIES_PER_TERM = 8;

/** Macros that each use the one before twice, or an argument twice, double the tree at every level. */
const MAX_MACRO_NODES = 200_000;

/** What binding one takes of the stack, in levels, and of time, in terms. */
const COSTS = {
  term: { levels: 1, terms: 1 },
  query: { levels: 4, terms: 16 },
} as const;

function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH)
    throw new MorselError(
      'LIMIT',
      `With its aliases, views and WITH queries, the SQL is over ${MAX_DEPTH} levels deep`,
    );
}

function checkCopies(count: number, writtenCount: number, limit: number, subject: string): void {
  if (count > limit + writtenCount * COPIES_PER_TERM)
    throw new MorselError('LIMIT', `${subject} can add at most ${limit} terms`);
}

/** Follows the binding of one statement. */
export class BindingSize {
  /** The nodes that macros have added to the syntax tree. */
  macroNodeCount = 0;
  private macroDepth = 0;
  private depth = 0;
  private termCount = 0;
  /** This count leaves out the expressions that were bound before. */
  private writtenCount = 0;
  private readonly written = new Set<Located>();
  /** A size counts each shared operand as often as it occurs. */
  private readonly sizes = new WeakMap<Expr, { readonly terms: number; readonly depth: number }>();

  /** Returns the terms so far. */
  enter(node: Located, kind: keyof typeof COSTS): number {
    const { levels, terms } = COSTS[kind];
    this.depth += levels;
    this.termCount += terms;
    if (this.written.size < this.written.add(node).size) this.writtenCount += terms;
    checkDepth(this.depth);
    checkCopies(this.termCount, this.writtenCount, MAX_REBOUND_TERMS, 'Repeated uses of aliases, views and subqueries');
    return this.termCount;
  }

  leave(kind: keyof typeof COSTS): void {
    this.depth -= COSTS[kind].levels;
  }

  countMacroNode(): undefined {
    if (++this.macroNodeCount > MAX_MACRO_NODES)
      throw new MorselError('LIMIT', `The macros of a statement can expand to at most ${MAX_MACRO_NODES} terms`);
  }

  inMacro<Result>(name: string, bind: () => Result): Result {
    try {
      if (++this.macroDepth <= MAX_NESTING) return bind();
      throw new MorselError(
        'LIMIT',
        `Macros can be nested at most ${MAX_NESTING} levels deep. Does "${name}" call itself?`,
      );
    } finally {
      this.macroDepth--;
    }
  }

  /** `firstTerm` is what `enter` gave before the expression was bound. */
  check(expr: Expr, firstTerm: number): Expr {
    if (expr.args.length === 0) return expr;
    const subject = 'The copied operands of nullif, BETWEEN, CASE and IN';
    checkCopies(this.sizeOf(expr, 1).terms, this.termCount - firstTerm, MAX_COPIED_TERMS, subject);
    return expr;
  }

  private sizeOf(expr: Expr, level: number): { readonly terms: number; readonly depth: number } {
    checkDepth(level);
    const known = this.sizes.get(expr);
    if (known) return known;
    const size = { terms: 1, depth: 1 };
    for (const arg of expr.args) {
      const part = arg.args.length > 0 ? this.sizeOf(arg, level + 1) : undefined;
      size.terms += part?.terms ?? 1;
      size.depth = Math.max(size.depth, 1 + (part?.depth ?? 0));
    }
    // When it is compiled, an IN compares its operand anew with each item that varies.
    if (expr.kind === 'in') {
      const [operand, ...items] = expr.args;
      size.terms += this.sizeOf(operand, level).terms * items.filter((item) => !isRowIndependent(item)).length;
    }
    checkDepth(size.depth);
    this.sizes.set(expr, size);
    return size;
  }
}

/** Returns how many tables the joins under the node could come to chain. As in later passes, a shared plan is entered once. */
export function checkPlanSize(node: LogicalNode, depth = 1, entered: Set<SharedPlan> = new Set()): number {
  checkDepth(depth);
  if (node.kind === 'shared' && !entered.has(node.plan))
    return checkPlanSize(node.plan.node, depth + 1, entered.add(node.plan));
  let tables = node.kind === 'join' ? 0 : 1;
  for (const child of childrenOf(node)) {
    const own = checkPlanSize(child, depth + 1, entered);
    tables = node.kind === 'join' ? tables + own : Math.max(tables, own);
  }
  if (tables > MAX_JOINED_TABLES)
    throw new MorselError('LIMIT', `A query can join at most ${MAX_JOINED_TABLES} tables and subqueries`);
  return tables;
}
