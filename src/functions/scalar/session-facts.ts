import type { Expr } from '../../expr/expr.js';
import type { TypedValue } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';

/** What a function may ask about its statement's session, while its call is bound. */
export interface SessionFacts {
  variable(name: string): TypedValue | undefined;
  /** The full name of the sequence that the text names, and the address of its counter. */
  sequence(text: string, writes: boolean): { name: string; address: number };
  /** Fails, about `what`, if the expression differs from row to row. */
  constantOf(expr: Expr, what: string): Value;
}
