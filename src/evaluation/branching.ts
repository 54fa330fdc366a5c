// The expressions that evaluate an operand only for the rows that the earlier ones left open.

import { IS_FALSE, IS_NULL, IS_TRUE } from '../bindings/generated.js';
import type { Evaluator } from '../expr/evaluator.js';
import { columnsOf, type Expr, isRowIndependent } from '../expr/expr.js';
import { copyValidity } from '../expr/invocation.js';
import { canFail } from '../functions/properties.js';
import { BOOLEAN, type SqlType, widthOf } from '../types/sql-type.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { FlatVector } from '../wasm/vector.js';
import { scatterVector } from '../wasm/vector-operations.js';
import { OpenRows } from './open-rows.js';

/** A result that is put together from parts. It gets a validity bitmap when the first part with one comes. */
class Patchwork {
  private readonly data: Pointer;
  private validity: Pointer = 0;

  constructor(
    private readonly type: SqlType,
    private readonly count: number,
    private readonly scratch: Scratch,
  ) {
    this.data = scratch.allocate(count * widthOf(type));
  }

  put({ indices, count }: OpenRows, part: FlatVector): void {
    scatterVector(
      part,
      indices,
      count,
      new FlatVector(this.type, this.data, this.validityFor(part)),
      this.scratch.heap,
    );
  }

  fold({ indices, count }: OpenRows, part: FlatVector, decisive: 0 | 1): void {
    const { kernels } = this.scratch.heap;
    kernels.foldOperand(decisive, part.data, part.validity, indices, count, this.data, this.validityFor(part));
  }

  result(): FlatVector {
    return new FlatVector(this.type, this.data, this.validity);
  }

  private validityFor(part: FlatVector): Pointer {
    if (part.validity) this.validity ||= copyValidity(0, this.count, this.scratch);
    return this.validity;
  }
}

/** For each operand, whether it is a plain test of columns that earlier ones have read. */
export function cheapOperands(operands: readonly Expr[]): boolean[] {
  const read = new Set<number>();
  const isAtHand = (arg: Expr): boolean =>
    arg.kind === 'column' ? read.has(arg.index) : isRowIndependent(arg) && !canFail(arg);
  return operands.map((operand) => {
    const isCheap = operand.kind === 'compare' && operand.args.every(isAtHand);
    columnsOf(operand, read);
    return isCheap;
  });
}

/** It is faster to evaluate an operand that `isCheap` marks for every row than to pick the open ones. */
export function conjunctionEvaluator(
  kind: 'and' | 'or',
  operands: readonly Evaluator[],
  isCheap: readonly boolean[] = [],
): Evaluator {
  const undecided = IS_NULL | (kind === 'and' ? IS_TRUE : IS_FALSE);
  return (chunk, scratch) => {
    const result = new Patchwork(BOOLEAN, chunk.rowCount, scratch);
    let open = new OpenRows(chunk, scratch);
    let values = open.evaluate(operands[0]);
    result.put(open, values);
    for (let index = 1; index < operands.length; index++) {
      if (open.selection) open = open.where(values, undecided);
      else if (!isCheap[index]) open = open.where(result.result(), undecided);
      if (open.count === 0) break;
      values = open.evaluate(operands[index]);
      result.fold(open, values, kind === 'and' ? 0 : 1);
    }
    return result.result();
  };
}

export function coalesceEvaluator(type: SqlType, operands: readonly Evaluator[]): Evaluator {
  return (chunk, scratch) => {
    let open = new OpenRows(chunk, scratch);
    let values = open.evaluate(operands[0]);
    if (!values.validity) return values;
    const result = new Patchwork(type, chunk.rowCount, scratch);
    result.put(open, values);
    for (let index = 1; index < operands.length; index++) {
      open = open.where(values, IS_NULL);
      if (open.count === 0) break;
      values = open.evaluate(operands[index]);
      result.put(open, values);
    }
    return result.result();
  };
}

/** `parts` are pairs of condition and result, then the result for the other rows. */
export function caseEvaluator(type: SqlType, parts: readonly Evaluator[]): Evaluator {
  return (chunk, scratch) => {
    const result = new Patchwork(type, chunk.rowCount, scratch);
    let open = new OpenRows(chunk, scratch);
    for (let index = 0; index < parts.length - 1 && open.count > 0; index += 2) {
      const condition = open.evaluate(parts[index]);
      const taken = open.where(condition, IS_TRUE);
      if (taken.count === 0) continue;
      result.put(taken, taken.evaluate(parts[index + 1]));
      open = open.where(condition, IS_FALSE | IS_NULL);
    }
    if (open.count > 0) result.put(open, open.evaluate(parts[parts.length - 1]));
    return result.result();
  };
}
