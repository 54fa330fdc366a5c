import type { Evaluator } from '../expr/evaluator.js';
import { callsUser, type Expr, isVolatileCall } from '../expr/expr.js';
import { aheadOfRows } from '../types/errors.js';
import { isString, widthOf } from '../types/sql-type.js';
import { bitmapBytes } from '../wasm/scratch.js';
import { FlatVector } from '../wasm/vector.js';
import { scatterVector } from '../wasm/vector-operations.js';
import type { OpenRows } from './open-rows.js';

// Picking a row and putting its result back costs about as much as this many rows of each kind of work.
const NUMBER_READS_PER_PICK = 16;
const STRING_READS_PER_PICK = 4;
const CALLS_PER_PICK = 2;

/** The share of a chunk's rows from which it is faster to compute the expression for the whole chunk. */
function breakEvenShare(expr: Expr, repeats?: ReadonlyMap<Expr, Expr>): number {
  if (expr.kind === 'column') return 1 / (isString(expr.type) ? STRING_READS_PER_PICK : NUMBER_READS_PER_PICK);
  if (isVolatileCall(expr)) return 1;
  let share = 0;
  for (const arg of expr.args) share = Math.max(share, breakEvenShare(arg, repeats));
  if (share === 0 || (expr.kind !== 'call' && expr.kind !== 'cast')) return share;
  // The cost of a function of strings has no bound.
  if ([expr, ...expr.args].some(({ type }) => isString(type))) return 1;
  return repeats?.has(expr) ? share : Math.max(share, 1 / CALLS_PER_PICK);
}

/** A part of an expression that only some rows reach. An error is raised only if one of those rows causes it. */
export class Operand {
  readonly isNull: boolean;
  private minShare: number;

  /** `evaluator` computes `expr`. The keys of `repeats` are the parts that are computed once for several readers. */
  constructor(
    expr: Expr,
    private readonly evaluator: Evaluator,
    repeats?: ReadonlyMap<Expr, Expr>,
  ) {
    this.isNull = expr.kind === 'constant' && expr.value === null;
    this.minShare = callsUser(expr) ? 1 : breakEvenShare(expr, repeats);
  }

  /** Has a value for each row of the chunk, which is arbitrary unless the row is open. At least one must be. */
  evaluate(open: OpenRows): FlatVector {
    const { chunk, scratch } = open;
    const speculated = open.count < chunk.rowCount && this.speculate(open);
    if (speculated) return speculated;
    const { selection } = open;
    if (!selection) return this.evaluator(chunk, scratch).flat();
    const picked = this.evaluator(chunk.select(selection), scratch).flat();
    const data = scratch.allocateZeroed(chunk.rowCount * widthOf(picked.type));
    const validity = picked.validity && scratch.allocateZeroed(bitmapBytes(chunk.rowCount));
    const spread = new FlatVector(picked.type, data, validity);
    scatterVector(picked, selection.indices, selection.count, spread, scratch.heap);
    return spread;
  }

  /** Computes every row where that is faster. A row that is not open may fail, and then it never tries again. */
  private speculate({ chunk, scratch, count }: OpenRows): FlatVector | undefined {
    if (count < chunk.rowCount * this.minShare) return undefined;
    const values = aheadOfRows(() => this.evaluator(chunk, scratch).flat());
    if (!values) this.minShare = 1;
    return values;
  }
}
