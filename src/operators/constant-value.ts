import { evaluateConstant } from '../expr/evaluate.js';
import { type Expr, parameterValue } from '../expr/expr.js';
import type { QueryContext } from '../pipeline/query-context.js';
import type { Value } from '../types/value.js';
import { Scratch } from '../wasm/scratch.js';
import { readValue } from '../wasm/values.js';

/** The value of a row-independent expression in this run of the query. */
export function constantValue(expr: Expr, query: QueryContext): Value {
  if (expr.kind === 'constant') return expr.value;
  if (expr.kind === 'parameter') return parameterValue(query.parameters, expr.index);
  const scratch = new Scratch(query.heap, query.arena);
  const value = readValue(query.heap, evaluateConstant(expr, query, scratch), 0);
  scratch.release();
  return value;
}
