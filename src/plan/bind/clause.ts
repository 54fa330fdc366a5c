import type { Expr } from '../../expr/expr.js';
import type { ExpressionOf, SubqueryExpression } from '../../sql/ast.js';
import type { ColumnId } from '../logical.js';
import type { Aggregates } from './scope.js';
import type { SelectCalls } from './select-calls.js';

/** What differs from one clause to another. What a clause leaves out is an error there. */
export interface Clause extends SelectCalls {
  /** The clause's name, as an error gives it. */
  readonly name: string;
  /** This is asked about a name before the scope is. */
  column?(reference: ExpressionOf<'column'>): Expr | undefined;
  readonly aggregates?: Aggregates & { readonly argumentClause: Clause };
  readonly subqueries?: { add(source: SubqueryExpression, operand: Expr | undefined): ColumnId | undefined };
  /** These names are suggested when a column is unknown. */
  readonly aliases?: readonly string[];
}
