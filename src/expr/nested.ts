// Expressions that make nested values, and take them apart.

import { listOf, structOf, tupleOf } from '../types/nested-type.js';
import type { ListType, SqlType, StructType } from '../types/sql-type.js';
import { isNullType, NULL_TYPE } from '../types/sql-type.js';
import { castTo, unify } from './coercion.js';
import type { Expr } from './expr.js';

export function packExpr(type: SqlType, parts: readonly Expr[]): Expr {
  return { kind: 'pack', type, args: parts };
}

export function listExpr(elements: readonly Expr[]): Expr {
  const args = unify(elements, 'a list');
  return packExpr(listOf(args[0]?.type ?? NULL_TYPE), args);
}

export function structExpr(fields: readonly { readonly name: string; readonly expr: Expr }[]): Expr {
  const type = structOf(fields.map(({ name, expr }) => ({ name, type: expr.type })));
  return packExpr(
    type,
    fields.map(({ expr }) => expr),
  );
}

export function tupleExpr(fields: readonly Expr[]): Expr {
  return packExpr(tupleOf(fields.map(({ type }) => type)), fields);
}

export function fieldExpr(struct: Expr, position: number): Expr {
  return { kind: 'field', position, type: (struct.type as StructType).fields[position].type, args: [struct] };
}

export function fieldExprs(struct: Expr): { readonly name: string; readonly expr: Expr }[] {
  return (struct.type as StructType).fields.map(({ name }, position) => ({ name, expr: fieldExpr(struct, position) }));
}

/** The type of the elements of a list, an array, a map or a bare NULL. */
export function elementTypeOf({ type }: Expr): SqlType {
  return isNullType(type) ? type : (type as ListType).element;
}

/** A list, an array, a map's entries or a bare NULL, as a LIST. */
export function asList(list: Expr, element: SqlType = elementTypeOf(list)): Expr {
  return castTo(list, listOf(element));
}
