import { castTo } from '../../expr/coercion.js';
import { caseWhen, compare, conjunction, isNull, not } from '../../expr/conditions.js';
import { constantExpr, type Expr, isVolatileCall, parameterExpr } from '../../expr/expr.js';
import { numberLiteral } from '../../expr/literals.js';
import { rowOf } from '../../expr/row-values.js';
import { bindScalarCall, call } from '../../functions/scalar/call.js';
import { intervalLiteral } from '../../functions/scalar/dates/intervals.js';
import { SPLIT_ITEM } from '../../functions/scalar/text/text-parts.js';
import type { Expression, ExpressionOf, SubqueryExpression } from '../../sql/ast.js';
import { MorselError } from '../../types/errors.js';
import { BOOLEAN, isInterval, NULL_TYPE, VARCHAR } from '../../types/sql-type.js';
import type { PlanContext } from '../plan-context.js';
import { bindAggregate } from './bind-aggregate.js';
import { among, between, compareOperands } from './bind-comparison.js';
import type { Clause } from './clause.js';
import type { Scope } from './scope.js';
import { bindSelectCall } from './select-calls.js';

/** Where each column expression stands in the text, for the errors that only a later step finds. */
export const columnPositions: WeakMap<Expr, number> = new WeakMap();

/** An alias or a position binds its expression again, and must mean the same values. */
const volatileCalls: WeakMap<Expression, Expr> = new WeakMap();

const SPLITS: readonly string[] = ['string_split', 'str_split', 'string_to_array', 'split'];

/** Resolves the names in an expression, and gives it types. */
export class ExpressionBinder {
  constructor(
    private readonly context: PlanContext,
    private readonly scope: Scope,
    private readonly clause: Clause,
  ) {}

  bind(expression: Expression): Expr {
    const size = this.context.bindingSize;
    try {
      const firstTerm = size.enter(expression, 'term');
      return size.check(this.build(expression), firstTerm);
    } catch (error) {
      throw this.context.locate(error, expression.at);
    } finally {
      size.leave('term');
    }
  }

  private bindAll(expressions: readonly Expression[]): Expr[] {
    // A loop takes fewer stack frames than `map`, and a chain of operators may be a thousand deep.
    const exprs: Expr[] = [];
    for (const expression of expressions) exprs.push(this.bind(expression));
    return exprs;
  }

  /** Binds an operand of a comparison, where a row value may stand. */
  private bindOperand(node: Expression): Expr {
    return node.kind === 'call' && node.name === 'row' ? rowOf(this.bindOperands(node.args)) : this.bind(node);
  }

  private bindOperands(nodes: readonly Expression[]): Expr[] {
    return nodes.map((node) => this.bindOperand(node));
  }

  private build(node: Expression): Expr {
    switch (node.kind) {
      case 'null':
        return constantExpr(null, NULL_TYPE);
      case 'default':
        throw this.context.error('BINDER', 'DEFAULT can only be a whole value in INSERT ... VALUES or in SET', node.at);
      case 'boolean':
        return constantExpr(Number(node.value), BOOLEAN);
      case 'number':
        return numberLiteral(node.text);
      case 'string':
        return constantExpr(node.value, VARCHAR);
      case 'parameter':
        return parameterExpr(node.index, this.context.request.parameterTypes[node.index]);
      case 'column':
        return this.bindColumn(node);
      case 'operator':
        return this.bindOperator(node.name, this.bindAll(node.args));
      case 'interval':
        return intervalLiteral(this.bind(node.amount), node.unit);
      case 'compare':
        return compareOperands(node.operator, this.bindOperand(node.left), this.bindOperand(node.right));
      case 'and':
      case 'or':
        return conjunction(node.kind, this.bindAll(node.args));
      case 'not':
        return not(this.bind(node.operand));
      case 'isNull':
        return isNull(this.bind(node.operand));
      case 'between':
        return between(this.bindOperands([node.operand, node.low, node.high]));
      case 'inList':
        return among(this.bindOperands([node.operand, ...node.list]));
      case 'scalar':
      case 'exists':
      case 'any':
        return this.bindSubquery(node);
      case 'case':
        return this.bindCase(node);
      case 'cast':
        return castTo(this.bind(node.operand), node.type, node.orNull);
      case 'window':
      case 'call':
        return bindSelectCall(this.context, this.clause, node) ?? this.bindCall(node as ExpressionOf<'call'>);
    }
  }

  private bindColumn(reference: ExpressionOf<'column'>): Expr {
    const { table, name } = reference;
    const special = this.clause.column?.(reference);
    if (special) return special;
    const column = this.scope.find(table, name);
    const word = column || table ? undefined : name.text.toLowerCase();
    if (word && this.context.request.functions.find('scalar', word)?.isKeyword) return this.bindScalar(word, []);
    if (!column) throw this.scope.unknownColumn(table, name, this.clause.aliases);
    const expr = this.context.exprOf(column.id);
    columnPositions.set(expr, reference.at);
    return expr;
  }

  private bindSubquery(node: SubqueryExpression): Expr {
    const { context, clause } = this;
    if (!clause.subqueries)
      throw context.error('UNSUPPORTED', `A subquery is not supported in ${clause.name}`, node.at);
    const expr = context.exprOf(
      clause.subqueries.add(node, node.kind === 'any' ? this.bindOperand(node.operand) : undefined),
    );
    columnPositions.set(expr, node.at);
    return expr;
  }

  private bindScalar(name: string, args: readonly Expr[]): Expr {
    const { functions } = this.context.request;
    const scalar = functions.find('scalar', name);
    if (scalar) return bindScalarCall(scalar, name, args);
    throw new MorselError('BINDER', `Unknown function "${name}".${functions.suggest(name, 'scalar', 'aggregate')}`);
  }

  private bindOperator(name: string, args: readonly Expr[]): Expr {
    const dividesWhole = name === '/' && this.context.request.settings.integer_division && !isInterval(args[0].type);
    return this.bindScalar(dividesWhole ? '//' : name.toLowerCase(), args);
  }

  private bindCase({ operand, branches, otherwise }: ExpressionOf<'case'>): Expr {
    const subject = operand && this.bind(operand);
    const bound = branches.map(({ when, result }) => ({
      when: subject ? compare('=', subject, this.bind(when)) : this.bind(when),
      result: this.bind(result),
    }));
    return caseWhen(bound, otherwise && this.bind(otherwise));
  }

  private bindCall(node: ExpressionOf<'call'>): Expr {
    const { context, scope, clause } = this;
    const { functions } = context.request;
    const aggregate = functions.find('aggregate', node.name);
    if (node.star && !aggregate?.countsRows && (aggregate ?? functions.find('scalar', node.name)))
      throw context.error('BINDER', `Only count takes *, and "${node.name}" does not`, node.at);
    if (aggregate) {
      const binder = new ExpressionBinder(context, scope, clause.aggregates?.argumentClause ?? clause);
      return bindAggregate(context, scope, clause, node, (argument) => binder.bind(argument));
    }
    if (node.name === 'row')
      throw context.error('UNSUPPORTED', 'Not supported: row values, but in comparisons.', node.at);
    if (SPLITS.includes(node.name))
      throw context.error('UNSUPPORTED', `Not supported: lists. Take one item, as in ${node.name}(...)[1].`, node.at);
    const [list, ...index] = node.args;
    if (node.name === 'array_extract' && list?.kind === 'call' && SPLITS.includes(list.name))
      return call(SPLIT_ITEM, this.bindAll([...list.args, ...index]));
    const expr = volatileCalls.get(node) ?? this.bindScalar(node.name, this.bindAll(node.args));
    if (isVolatileCall(expr)) volatileCalls.set(node, expr);
    const modifier = node.distinct ? 'DISTINCT' : node.filter ? 'FILTER' : node.orderBy && 'ORDER BY';
    if (modifier) throw context.error('BINDER', `${modifier} is for aggregates, and "${node.name}" is none`, node.at);
    return expr;
  }
}
