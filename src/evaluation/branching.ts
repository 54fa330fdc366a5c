// The expressions that need an operand only for the rows that the earlier ones left open.

import { IS_FALSE, IS_NULL, IS_TRUE } from '../bindings/generated.js';
import type { Evaluator } from '../expr/evaluator.js';
import { BOOLEAN, type SqlType, widthOf } from '../types/sql-type.js';
import type { Pointer } from '../wasm/heap.js';
import { bitmapBytes, type Scratch } from '../wasm/scratch.js';
import { FlatVector } from '../wasm/vector.js';
import { copyValidity, withoutNeedlessValidity } from '../wasm/vector-operations.js';
import { OpenRows } from './open-rows.js';
import type { Operand } from './operand.js';

/** A result that is put together from parts. A row that is in no part is NULL. */
class Patchwork {
  private data: Pointer = 0;
  /** The values of the first part are borrowed, and copied only if a second comes. */
  private ownsData = false;
  private readonly validity: Pointer;

  constructor(
    private readonly type: SqlType,
    private readonly count: number,
    private readonly scratch: Scratch,
  ) {
    this.validity = scratch.allocateZeroed(bitmapBytes(count));
  }

  put({ mask }: OpenRows, part: FlatVector): void {
    const { count, scratch, data } = this;
    const { heap } = scratch;
    const width = widthOf(this.type);
    heap.kernels.blendValidity(mask, part.validity, count, this.validity);
    if (!data) {
      this.data = part.data;
      return;
    }
    if (!this.ownsData) {
      this.data = scratch.allocate(count * width);
      this.ownsData = true;
      heap.copy(this.data, data, count * width);
    }
    heap.kernels.blendValues(width, mask, part.data, count, this.data);
  }

  result(): FlatVector {
    const { type, count, scratch, validity } = this;
    const data = this.data || scratch.allocateZeroed(count * widthOf(type));
    return withoutNeedlessValidity(new FlatVector(type, data, validity), count, scratch.heap);
  }
}

export function conjunctionEvaluator(kind: 'and' | 'or', operands: readonly Operand[]): Evaluator {
  const undecided = IS_NULL | (kind === 'and' ? IS_TRUE : IS_FALSE);
  return (chunk, scratch) => {
    const { rowCount } = chunk;
    const { kernels } = scratch.heap;
    let open = new OpenRows(chunk, scratch);
    let withoutNulls: Pointer = 0;
    for (let index = 0; index < operands.length && open.count > 0; index++) {
      const values = operands[index].evaluate(open);
      open = open.split(values, undecided)[0];
      if (!values.validity) continue;
      withoutNulls ||= copyValidity(0, rowCount, scratch);
      kernels.andBits(withoutNulls, values.validity, rowCount, withoutNulls);
    }
    const data = scratch.allocate(rowCount * 4);
    kernels.maskToBooleans(open.mask, kind === 'and', rowCount, data);
    // A NULL operand counts only in the rows that no other decided.
    const validity = withoutNulls && copyValidity(0, rowCount, scratch);
    if (validity) kernels.blendValidity(open.mask, withoutNulls, rowCount, validity);
    return new FlatVector(BOOLEAN, data, validity);
  };
}

export function coalesceEvaluator(type: SqlType, operands: readonly Operand[]): Evaluator {
  return (chunk, scratch) => {
    let open = new OpenRows(chunk, scratch);
    let values = operands[0].evaluate(open);
    if (!values.validity) return values;
    const result = new Patchwork(type, chunk.rowCount, scratch);
    result.put(open, values);
    for (let index = 1; index < operands.length; index++) {
      open = open.split(values, IS_NULL)[0];
      if (open.count === 0) break;
      values = operands[index].evaluate(open);
      result.put(open, values);
    }
    return result.result();
  };
}

/** `parts` are pairs of condition and result, then the result for the other rows. */
export function caseEvaluator(type: SqlType, parts: readonly Operand[]): Evaluator {
  return (chunk, scratch) => {
    const result = new Patchwork(type, chunk.rowCount, scratch);
    const take = (rows: OpenRows, branch: Operand): void => {
      if (rows.count > 0 && !branch.isNull) result.put(rows, branch.evaluate(rows));
    };
    let open = new OpenRows(chunk, scratch);
    for (let index = 0; index < parts.length - 1 && open.count > 0; index += 2) {
      const [taken, others] = open.split(parts[index].evaluate(open), IS_TRUE);
      take(taken, parts[index + 1]);
      open = others;
    }
    take(open, parts[parts.length - 1]);
    return result.result();
  };
}
