import { compilePredicate, constantValue, type Predicate } from '../evaluation/evaluate.js';
import { type Expr, isRowIndependent } from '../expr/expr.js';
import type { DriverContext, OperatorFactory, OperatorSpec } from '../pipeline/operator.js';
import type { Chunk } from '../wasm/chunk.js';
import { StreamingOperator } from './streaming-operator.js';

export interface FilterSpec extends OperatorSpec {
  readonly kind: 'filter';
  readonly conjuncts: readonly Expr[];
}

class Filter extends StreamingOperator {
  private readonly predicate: Predicate;
  private readonly constants: readonly Expr[];
  private passesNothing = false;

  constructor(spec: FilterSpec, driver: DriverContext) {
    super(driver);
    this.predicate = compilePredicate(spec.conjuncts, this.query);
    this.constants = spec.conjuncts.filter(isRowIndependent);
  }

  /** Under `WHERE false` the filter is finished from the start, which retires the scan before it reads. */
  override prepare(): void {
    this.passesNothing = this.constants.some((conjunct) => constantValue(conjunct, this.query) !== 1);
  }

  override isFinished(): boolean {
    return this.passesNothing || super.isFinished();
  }

  protected transform(chunk: Chunk): Chunk {
    const passing = this.predicate(chunk, this.scratch);
    return passing ? chunk.select(passing) : chunk;
  }
}

export const filterFactory: OperatorFactory<FilterSpec> = {
  isReusable: true,
  create: (spec, driver) => new Filter(spec, driver),
};
