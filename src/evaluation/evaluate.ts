import { IS_TRUE } from '../bindings/generated.js';
import type { EvaluationContext, Evaluator } from '../expr/evaluator.js';
import type { Expr } from '../expr/expr.js';
import { parameterValue } from '../expr/expr.js';
import { aheadOfRows } from '../types/errors.js';
import type { Value } from '../types/value.js';
import { Chunk } from '../wasm/chunk.js';
import { Scratch } from '../wasm/scratch.js';
import type { Selection } from '../wasm/selection.js';
import { readValue, vectorOf } from '../wasm/values.js';
import type { FlatVector, Vector } from '../wasm/vector.js';
import { Compiler } from './compiler.js';
import { OpenRows } from './open-rows.js';
import { Operand } from './operand.js';
import type { EntryEvaluator } from './per-entry.js';
import { findRepeats } from './repeats.js';

/** The ascending rows that pass, or nothing when that is every row. */
export type Predicate = (chunk: Chunk, scratch: Scratch) => Selection | undefined;

export type Projection = (chunk: Chunk, scratch: Scratch) => Chunk;

/** A bare column is handed on unread. An error is raised only if a row reaches it. */
export function compileExpr(expr: Expr, context: EvaluationContext): Evaluator {
  return new Compiler(context).compile(expr);
}

/**
 * Compiles an expression that reads only the column of strings at this position, to be evaluated on the entries of its
 * dictionary.
 */
export function compileForEntries(expr: Expr, column: number, context: EvaluationContext): EntryEvaluator {
  return new Compiler(context).compileForEntries(expr, column);
}

/** A column for each expression. What several of them share is computed once. */
export function compileProjection(exprs: readonly Expr[], context: EvaluationContext): Projection {
  const compiler = new Compiler(context, findRepeats(exprs));
  const evaluators = exprs.map((expr) => compiler.compile(expr));
  return ({ columns, rowCount }, scratch) => {
    // A new object, so that no result outlives this call's scratch space.
    const chunk = new Chunk(columns, rowCount);
    const results: Vector[] = [];
    for (let position = 0; position < evaluators.length; position++) results.push(evaluators[position](chunk, scratch));
    return new Chunk(results, rowCount);
  };
}

/** A row passes where every conjunct is TRUE. Each can fail only in the rows that passed those before it. */
export function compilePredicate(conjuncts: readonly Expr[], context: EvaluationContext): Predicate {
  const compiler = new Compiler(context);
  const operands = conjuncts.map((conjunct) => new Operand(conjunct, compiler.compile(conjunct)));
  return (chunk, scratch) => {
    let open = new OpenRows(chunk, scratch);
    for (let index = 0; index < operands.length && open.count > 0; index++) {
      open = open.split(operands[index].evaluate(open), IS_TRUE)[0];
    }
    return open.selection;
  };
}

/** The one row of a row-independent expression. Nothing is kept outside `scratch`. */
export function evaluateConstant(expr: Expr, context: EvaluationContext, scratch: Scratch): FlatVector {
  if (expr.kind === 'constant' || expr.kind === 'parameter')
    return vectorOf(scratch, expr.type, [constantValue(expr, context)]);
  return new Compiler(context, undefined, scratch).computeConstant(expr);
}

/** The value of a row-independent expression in this run of the query. */
export function constantValue(expr: Expr, query: EvaluationContext): Value {
  if (expr.kind === 'constant') return expr.value;
  if (expr.kind === 'parameter') return parameterValue(query.parameters, expr.index);
  const scratch = new Scratch(query.heap, query.arena);
  try {
    return readValue(query.heap, evaluateConstant(expr, query, scratch), 0);
  } finally {
    scratch.release();
  }
}

/** Works as `constantValue` does, but gives nothing where the expression fails. */
export function tryConstantValue(expr: Expr, query: EvaluationContext): Value | undefined {
  return aheadOfRows(() => constantValue(expr, query));
}
