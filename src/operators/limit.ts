import { constantValue } from '../evaluation/evaluate.js';
import type { Expr } from '../expr/expr.js';
import type { DriverContext, OperatorFactory, OperatorSpec } from '../pipeline/operator.js';
import type { QueryContext } from '../pipeline/query-context.js';
import { MorselError } from '../types/errors.js';
import type { Chunk } from '../wasm/chunk.js';
import { Selection } from '../wasm/selection.js';
import { StreamingOperator } from './streaming-operator.js';

/** Row-independent BIGINTs. NULL is the same as none. */
export interface RowWindow {
  readonly limit?: Expr;
  readonly offset?: Expr;
}

export interface LimitSpec extends OperatorSpec, RowWindow {
  readonly kind: 'limit';
}

function rowCountOf(clause: string, expr: Expr | undefined, query: QueryContext): number | undefined {
  const value = expr ? constantValue(expr, query) : null;
  if (value === null) return undefined;
  if (Number(value) < 0) throw new MorselError('BINDER', `${clause} cannot be negative, but is ${value}`);
  return Number(value);
}

/** The positions of the first row that is wanted, and of the first after them. */
export function resolveWindow({ limit, offset }: RowWindow, query: QueryContext): { start: number; end: number } {
  const start = rowCountOf('OFFSET', offset, query) ?? 0;
  return { start, end: start + (rowCountOf('LIMIT', limit, query) ?? Infinity) };
}

class Limit extends StreamingOperator {
  private window = { start: 0, end: Infinity };
  private seen = 0;

  constructor(
    private readonly spec: LimitSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    this.seen = 0;
    this.window = resolveWindow(this.spec, this.query);
  }

  override isFinished(): boolean {
    return this.seen >= this.window.end || super.isFinished();
  }

  protected transform(chunk: Chunk): Chunk | undefined {
    const first = Math.max(0, this.window.start - this.seen);
    const count = Math.min(chunk.rowCount, this.window.end - this.seen) - first;
    this.seen += chunk.rowCount;
    if (count <= 0) return undefined;
    return count === chunk.rowCount ? chunk : chunk.select(Selection.range(first, count, this.scratch));
  }
}

export const limitFactory: OperatorFactory<LimitSpec> = {
  isReusable: true,
  create: (spec, driver) => new Limit(spec, driver),
};
