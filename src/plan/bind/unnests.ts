import { caseWhen, compare } from '../../expr/conditions.js';
import { columnsOf, type Expr } from '../../expr/expr.js';
import { asList, fieldExprs } from '../../expr/nested.js';
import { call } from '../../functions/scalar/call.js';
import { sequenceOf } from '../../functions/scalar/nested/sequence.js';
import { whole } from '../../functions/table/series.js';
import type { Call, Expression } from '../../sql/ast.js';
import { BIGINT, isList, isNullType, isStruct, type ListType, typeText } from '../../types/sql-type.js';
import { columnFor, sameExpr } from '../computed.js';
import { type ColumnId, type Computed, extended, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

export interface NamedExpr {
  readonly name: string;
  readonly expr: Expr;
}

/** The columns that the `unnest` of a struct becomes, where it is a whole item of a select list. */
export const spreadColumns: WeakMap<Expr, readonly NamedExpr[]> = new WeakMap();

interface Unnest {
  readonly list: Expr;
  /** The column of its elements. */
  readonly id: ColumnId;
  /** How many calls of `unnest` stand around it. */
  readonly depth: number;
}

interface Options {
  readonly maxDepth: number;
  readonly keepsParentNames: boolean;
}

function spread(struct: Expr, parent: string, { maxDepth, keepsParentNames }: Options): NamedExpr[] {
  return fieldExprs(struct).flatMap(({ name: own, expr }, position) => {
    const name = (keepsParentNames ? parent : '') + (own || `element${position + 1}`);
    const goesOn = isStruct(expr.type) && maxDepth > 1;
    return goesOn ? spread(expr, `${name}.`, { maxDepth: maxDepth - 1, keepsParentNames }) : { name, expr };
  });
}

/** Repeats each row for the longest of the lists, and the others end in NULLs. `ordinal` counts the copies from 1. */
export function unnested(
  context: PlanContext,
  child: LogicalNode,
  lists: readonly Computed[],
  ordinal: ColumnId = context.addColumn({ name: 'position', type: BIGINT }),
): LogicalNode {
  const before: Computed[] = [];
  const number = context.exprOf(ordinal);
  const lengths: Expr[] = [];
  const elements = lists.map(({ id, expr }) => {
    const sequence = sequenceOf(expr);
    if (sequence) {
      lengths.push(sequence.length);
      const result = sequence.itemAt(call('-', [number, whole(1)]));
      return {
        id,
        expr: lists.length === 1 ? result : caseWhen([{ when: compare('<=', number, sequence.length), result }]),
      };
    }
    const list = expr.kind === 'column' ? expr : context.exprOf(columnFor(context, before, expr));
    lengths.push(call('length', [list]));
    return { id, expr: call('list_extract', [list, number]) };
  });
  const longest: Computed[] = [];
  const times = columnFor(context, longest, call('greatest', [...lengths, whole(0)]));
  const countdown = context.addColumn({ name: 'countdown', type: BIGINT });
  const repeated: LogicalNode = { kind: 'repeat', child: extended(extended(child, before), longest), times, countdown };
  const counted = call('-', [context.exprOf(times), call('-', [context.exprOf(countdown), whole(1)])]);
  return extended(extended(repeated, [{ id: ordinal, expr: counted }]), elements);
}

/** The `unnest` calls of one `SELECT`. The outermost go side by side, and so do those one level inside them, and so on. */
export class Unnests {
  private readonly unnests: Unnest[] = [];
  private depth = 0;

  /** A call that is among those of `GROUP BY`, which come `earlier`, stands for the same elements. */
  constructor(
    private readonly context: PlanContext,
    private readonly earlier?: Unnests,
  ) {}

  add({ name, args, at }: Call, bind: (expression: Expression) => Expr): Expr {
    const { context } = this;
    const [operand, ...given] = args;
    if (!operand) throw context.error('BINDER', `${name} needs an argument`, at);
    const { listOf } = context.request.functions.get('step', name);
    const options = this.optionsOf(listOf ? [] : given, bind);
    this.depth++;
    let expr = listOf ? listOf(args.map((arg) => bind(arg))) : bind(operand);
    this.depth--;
    const { type } = expr;
    if (!isList(type) && !isStruct(type) && !isNullType(type))
      throw context.error('BINDER', `unnest takes a list or a struct, and not ${typeText(type)}`, operand.at);
    let levelsLeft = options.maxDepth;
    if (isNullType(type)) return this.elementsOf(asList(expr));
    for (; levelsLeft > 0 && isList(expr.type); levelsLeft--) expr = this.elementsOf(asList(expr));
    if (levelsLeft === 0 || !isStruct(expr.type)) return expr;
    const struct = { ...expr };
    spreadColumns.set(struct, spread(expr, '', { ...options, maxDepth: levelsLeft }));
    return struct;
  }

  over(child: LogicalNode, rewrite: (expr: Expr) => Expr = (expr) => expr): LogicalNode {
    const levelOf = new Map<ColumnId, number>();
    const levels: Computed[][] = [];
    for (const { list, id } of this.unnests.toReversed()) {
      const level = levelOf.get(id) ?? 0;
      for (const read of columnsOf(list)) levelOf.set(read, Math.max(levelOf.get(read) ?? 0, level + 1));
      levels[level] = [{ id, expr: rewrite(list) }, ...(levels[level] ?? [])];
    }
    return levels.reduceRight((node, lists) => unnested(this.context, node, lists), child);
  }

  private elementsOf(list: Expr): Expr {
    const { context, depth, unnests } = this;
    const known = [...(this.earlier?.unnests ?? []), ...unnests].find(
      (other) => other.depth === depth && sameExpr(other.list, list),
    );
    if (known) return context.exprOf(known.id);
    const id = context.addColumn({ name: 'unnest', type: (list.type as ListType).element });
    unnests.push({ list, id, depth });
    return context.exprOf(id);
  }

  private optionsOf(given: readonly Expression[], bind: (expression: Expression) => Expr): Options {
    const values = new Map<string, number>();
    for (const arg of given) {
      const name = arg.kind === 'named' ? arg.name.text.toLowerCase() : '';
      const value = arg.kind === 'named' ? bind(arg.operand) : undefined;
      const isValid = value?.kind === 'constant' && (name !== 'max_depth' || Number(value.value) >= 1);
      if (!isValid || !['recursive', 'max_depth', 'keep_parent_names'].includes(name)) {
        const options = 'recursive := true, max_depth := a positive number, and keep_parent_names := true';
        throw this.context.error('BINDER', `After its list, unnest takes only ${options}`, arg.at);
      }
      values.set(name, Number(value.value));
    }
    return {
      maxDepth: values.get('max_depth') ?? (values.get('recursive') ? Infinity : 1),
      keepsParentNames: !!values.get('keep_parent_names'),
    };
  }
}
