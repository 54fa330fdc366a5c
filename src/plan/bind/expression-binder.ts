import { castTo } from '../../expr/coercion.js';
import { caseWhen, compare, conjunction, isNull, not } from '../../expr/conditions.js';
import { constantExpr, type Expr, isVolatileCall, parameterExpr } from '../../expr/expr.js';
import { numberLiteral } from '../../expr/literals.js';
import { structExpr } from '../../expr/nested.js';
import { bindScalarCall, call } from '../../functions/scalar/call.js';
import { intervalLiteral } from '../../functions/scalar/dates/intervals.js';
import { fieldNamed } from '../../functions/scalar/nested/structs.js';
import type { ScalarFunction } from '../../functions/scalar/scalar-function.js';
import { directionOf } from '../../pipeline/settings.js';
import type { Expression, ExpressionOf, Name, SubqueryExpression } from '../../sql/ast.js';
import { rewriteTree } from '../../sql/rewrite-tree.js';
import { denied, MorselError } from '../../types/errors.js';
import {
  BOOLEAN,
  isInterval,
  isJson,
  isMap,
  isNullType,
  isStruct,
  NULL_TYPE,
  typeText,
  VARCHAR,
} from '../../types/sql-type.js';
import type { ColumnId } from '../logical.js';
import { resolveType } from '../named-types.js';
import { STAND_IN } from '../need.js';
import type { PlanContext } from '../plan-context.js';
import { rare } from '../rare.js';
import { bindAggregate } from './bind-aggregate.js';
import { among, between, compareOperands } from './bind-comparison.js';
import { bindLambdaCall } from './bind-lambda.js';
import type { Clause } from './clause.js';
import { findMacro } from './find-macro.js';
import { bindOfTable } from './of-table.js';
import { Scope } from './scope.js';
import { bindSelectCall } from './select-calls.js';

/** Where each column expression stands in the text, for the errors that only a later step finds. */
export const columnPositions: WeakMap<Expr, number> = new WeakMap();

/** A column or a field gives its own name to an argument that has none. */
function nameOfArgument(arg: Expression): string | undefined {
  return arg.kind === 'named' || arg.kind === 'column' || arg.kind === 'field' ? arg.name.text : undefined;
}

function asTableName({ table, name }: ExpressionOf<'column'>): Name {
  return { ...name, schema: table?.text };
}

/** `operand.name`, which is a struct's field, a map's value or a member of JSON. */
function memberOf(operand: Expr, name: string): Expr {
  if (isStruct(operand.type)) return fieldNamed(operand, name);
  if (isJson(operand.type)) return call('json subscript', [operand, constantExpr(name, VARCHAR)]);
  if (isMap(operand.type) || isNullType(operand.type))
    return call('map_extract_value', [operand, constantExpr(name, VARCHAR)]);
  throw new MorselError('BINDER', `Cannot take the field "${name}" of a value of type ${typeText(operand.type)}`);
}

/** Whether a word in lower case is a call without its parentheses, where no column has that name. */
export function isKeywordCall({ request }: PlanContext, word: string): boolean {
  // The session's functions load on first use. They are named here so that an unknown column does not load them.
  const isOfSession = /^((session_)?user|current_(user|role|catalog|schema))$/.test(word);
  return isOfSession || request.functions.find('scalar', word)?.isKeyword === true;
}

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

  private build(node: Expression): Expr {
    switch (node.kind) {
      case 'null':
        return constantExpr(null, NULL_TYPE);
      case 'default':
        if (node.value && node.table) return this.bindDefault(node.value, node.table, node.at);
        throw this.context.error('BINDER', 'DEFAULT can only be a whole value in INSERT ... VALUES or in SET', node.at);
      case 'boolean':
        return constantExpr(Number(node.value), BOOLEAN);
      case 'number':
        return numberLiteral(node.text);
      case 'string':
        return constantExpr(node.value, VARCHAR);
      case 'parameter':
        return this.bindParameter(node.index);
      case 'column':
        return this.bindColumn(node);
      case 'field':
        return memberOf(this.bind(node.operand), node.name.text);
      case 'named':
        throw this.context.error('BINDER', `There is no parameter named "${node.name.text}" here`, node.at);
      case 'star':
      case 'unpack':
      case 'positional':
        throw this.context.error('BINDER', `*, COLUMNS and #n cannot stand here, in ${this.clause.name}`, node.at);
      case 'lambda':
        throw this.context.error('BINDER', 'A lambda can only be an argument of a function that takes one', node.at);
      case 'operator':
        return this.bindOperator(node.name, this.bindAll(node.args));
      case 'interval':
        return intervalLiteral(this.bind(node.amount), node.unit);
      case 'compare':
        return compareOperands(node.operator, this.bind(node.left), this.bind(node.right));
      case 'and':
      case 'or':
        return conjunction(node.kind, this.bindAll(node.args));
      case 'not':
        return not(this.bind(node.operand));
      case 'isNull':
        return isNull(this.bind(node.operand));
      case 'between':
        return between(this.bindAll([node.operand, node.low, node.high]));
      case 'inList':
        return among(this.bindAll([node.operand, ...node.list]));
      case 'scalar':
      case 'exists':
      case 'any':
        return this.bindSubquery(node);
      case 'case':
        return this.bindCase(node);
      case 'cast':
        return castTo(this.bind(node.operand), this.context.admit(resolveType(this.context, node.type)), node.orNull);
      case 'window':
      case 'call':
        return (
          this.bindMacro(node) ??
          bindSelectCall(this.context, this.clause, node) ??
          this.bindCall(node as ExpressionOf<'call'>)
        );
    }
  }

  /** Each use binds a copy, so that it draws its own random numbers or those of a sequence. */
  private bindDefault(value: Expression, table: string, at: number): Expr {
    const { context } = this;
    const binder = new ExpressionBinder(context, new Scope(context, []), { name: 'a default' });
    return bindOfTable(context, table, () => binder.bind(rewriteTree(value, () => undefined, at < 0 ? undefined : at)));
  }

  private bindMacro(node: ExpressionOf<'call' | 'window'>): Expr | undefined {
    const { context, scope, clause } = this;
    const [macro, args] = findMacro(context, node.kind === 'call' ? node : node.call);
    if (!macro) return undefined;
    return (
      rare(context)?.bindMacroCall(context, scope, clause, node, macro, args, (part) => this.bind(part)) ?? STAND_IN
    );
  }

  private bindParameter(index: number): Expr {
    const { parameterTypes, parameters, hasFixedParameters } = this.context.request;
    const type = this.context.admit(parameterTypes[index]);
    return hasFixedParameters ? constantExpr(parameters[index], type) : parameterExpr(index, type);
  }

  private bindColumn(reference: ExpressionOf<'column'>): Expr {
    const { table, name, id } = reference;
    if (id !== undefined) return this.columnAt(id, reference.at);
    const special = this.clause.column?.(reference) ?? (table ? undefined : this.scope.findAlias(name));
    if (special) return special;
    const column = this.scope.find(table, name);
    const word = column || table ? undefined : name.text.toLowerCase();
    if (word && isKeywordCall(this.context, word) && this.scope.columnsUnder(name).length === 0)
      return this.bindScalarCall({ name: word, args: [] });
    if (!column) return this.bindOtherName(reference);
    return this.columnAt(column.id, reference.at);
  }

  /** A name that is no column may be a field of one, or a table, which stands for a struct of its columns. */
  private bindOtherName(reference: ExpressionOf<'column'>): Expr {
    const { table, name, owner, at } = reference;
    if (owner && this.isKnown(owner)) return memberOf(this.bind(owner), name.text);
    const columns = this.scope.columnsUnder(asTableName(reference));
    const rowid =
      columns.length === 0 && /^rowid$/i.test(name.text)
        ? rare(this.context)?.findRowid(this.context, this.scope, table, at)
        : undefined;
    if (rowid !== undefined) return this.columnAt(rowid, at);
    if (this.context.need) return STAND_IN;
    if (columns.length === 0) throw this.scope.unknownColumn(table, name, this.clause.aliases);
    return structExpr(columns.map(({ name, id }) => ({ name, expr: this.columnAt(id, at) })));
  }

  private isKnown(node: Expression): boolean {
    if (node.kind !== 'column') return true;
    return (
      !!(this.clause.column?.(node) ?? this.scope.find(node.table, node.name)) ||
      (!!node.owner && this.isKnown(node.owner))
    );
  }

  private columnAt(id: ColumnId, at: number): Expr {
    const expr = this.context.exprOf(id);
    columnPositions.set(expr, at);
    return expr;
  }

  private bindSubquery(node: SubqueryExpression): Expr {
    const { context, clause } = this;
    if (!clause.subqueries)
      throw context.error('UNSUPPORTED', `A subquery is not supported in ${clause.name}`, node.at);
    const id = clause.subqueries.add(node, node.kind === 'any' ? this.bind(node.operand) : undefined);
    return id === undefined ? STAND_IN : this.columnAt(id, node.at);
  }

  private bindScalar(name: string, args: readonly Expr[]): Expr {
    const { context } = this;
    const scalar = this.scalarNamed(name);
    return context.lacksCodeOf(scalar) ? STAND_IN : bindScalarCall(scalar, name, args, { session: context });
  }

  private scalarNamed(name: string): ScalarFunction {
    const { functions } = this.context.request;
    const scalar = functions.find('scalar', name);
    if (scalar?.affectsAll && this.context.catalog.permissions.rights) throw denied(`No connection may call ${name}`);
    if (scalar) return scalar;
    throw functions.unknown(name, `Unknown function "${name}"`, 'scalar', 'aggregate');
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

  private bindScalarCall({ name, args }: Pick<ExpressionOf<'call'>, 'name' | 'args'>): Expr {
    const { context, scope, clause } = this;
    const { functions, settings } = context.request;
    // The rare part brings functions too.
    if (!functions.find('scalar', name) && !rare(context)) return STAND_IN;
    const scalar = this.scalarNamed(name);
    if (context.lacksCodeOf(scalar)) return STAND_IN;
    if (scalar.lambda) {
      const binderFor = (inner: Clause): ExpressionBinder => new ExpressionBinder(context, scope, inner);
      return bindLambdaCall(context, clause, scalar, name, args, (node, inner) => binderFor(inner).bind(node));
    }
    if (!scalar.takesNames)
      return bindScalarCall(scalar, name, this.bindAll(args), {
        session: context,
        directionOf: (order) => directionOf(settings, order),
      });
    const operands = this.bindAll(args.map((arg) => (arg.kind === 'named' ? arg.operand : arg)));
    return bindScalarCall(scalar, name, operands, { names: args.map(nameOfArgument) });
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
    const expr = context.volatileCalls.get(node) ?? this.bindScalarCall(node);
    if (isVolatileCall(expr)) context.volatileCalls.set(node, expr);
    if (context.need) return STAND_IN;
    const modifier = node.distinct ? 'DISTINCT' : node.filter ? 'FILTER' : node.orderBy && 'ORDER BY';
    if (modifier) throw context.error('BINDER', `${modifier} is for aggregates, and "${node.name}" is none`, node.at);
    return expr;
  }
}
