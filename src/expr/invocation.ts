import type { Kernels } from '../bindings/generated.js';
import { MorselError } from '../types/errors.js';
import { type SqlType, typeText, widthOf } from '../types/sql-type.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { readValue } from '../wasm/values.js';
import { FlatVector } from '../wasm/vector.js';
import { copyValidity } from '../wasm/vector-operations.js';
import { describeExpr } from './describe.js';
import { constantExpr, type Expr } from './expr.js';

/** One run, over one chunk, of an operation that is NULL wherever an argument is. Its kernel fills `out`. */
export class Invocation {
  readonly kernels: Kernels;
  readonly type: SqlType;
  out: Pointer;
  validity: Pointer = 0;

  constructor(
    readonly expr: Expr,
    readonly args: readonly FlatVector[],
    readonly count: number,
    readonly scratch: Scratch,
  ) {
    this.kernels = scratch.heap.kernels;
    this.type = expr.type;
    this.out = scratch.allocate(count * widthOf(expr.type));
    for (const { validity } of args) {
      if (validity && this.validity) {
        const both = scratch.allocateBitmap(count);
        this.kernels.andBits(this.validity, validity, count, both);
        this.validity = both;
      } else {
        this.validity ||= validity;
      }
    }
  }

  /** Gives a validity that a kernel may clear, to make more rows NULL. */
  writableValidity(): Pointer {
    this.validity = copyValidity(this.validity, this.count, this.scratch);
    return this.validity;
  }

  /** Takes what a kernel returned, and words its failure with that row's values. Without a reason, it is an overflow. */
  check(failedRow: number, reason?: string): void {
    if (failedRow < 0) return;
    const text = this.describeRow(failedRow);
    if (reason) throw new MorselError('CONVERSION', `Cannot compute ${text}: ${reason}`);
    throw new MorselError('CONVERSION', `Overflow in ${text}: the result is out of range for ${typeText(this.type)}`);
  }

  /** The call, with one row's values for its arguments. */
  describeRow(row: number): string {
    const args = this.args.map((arg) => constantExpr(readValue(this.scratch.heap, arg, row), arg.type));
    return describeExpr({ ...this.expr, args }, String);
  }

  /** Takes a finished vector as the result, in the place of `out`. */
  give({ data, validity }: FlatVector): void {
    this.out = data;
    this.validity = validity;
  }

  result(): FlatVector {
    return new FlatVector(this.type, this.out, this.validity);
  }
}
