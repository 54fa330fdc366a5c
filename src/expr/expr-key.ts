import { typeText } from '../types/sql-type.js';
import type { Expr } from './expr.js';

function fieldText(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(fieldText)}]`;
  return Object.is(value, -0) ? '-0' : String(value);
}

/** Tells one node from another, but for its arguments. */
export function nodeKey(expr: Expr): string {
  let key = typeText(expr.type);
  for (const field in expr) {
    if (field === 'kind') key += expr.kind;
    else if (field === 'body') key += ` {${exprKey((expr as { body: Expr }).body)}}`;
    else if (field !== 'type' && field !== 'args') key += ` ${fieldText(expr[field as keyof Expr])}`;
  }
  return key;
}

/** Expressions with the same key are the same, so a map finds repeats among thousands without comparing each pair. */
export function exprKey(expr: Expr): string {
  return expr.args.length === 0 ? nodeKey(expr) : `${nodeKey(expr)}(${expr.args.map(exprKey).join()})`;
}
