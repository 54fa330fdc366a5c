import { compileExpr, type Evaluator } from '../expr/evaluate.js';
import type { Expr } from '../expr/expr.js';
import type { DriverContext, OperatorFactory, OperatorSpec } from '../pipeline/operator.js';
import { Chunk } from '../wasm/chunk.js';
import { StreamingOperator } from './streaming-operator.js';

export interface ProjectSpec extends OperatorSpec {
  readonly kind: 'project';
  readonly exprs: readonly Expr[];
}

class Project extends StreamingOperator {
  private readonly evaluators: readonly Evaluator[];

  constructor({ exprs }: ProjectSpec, driver: DriverContext) {
    super(driver);
    this.evaluators = exprs.map((expr) => compileExpr(expr, this.query));
  }

  protected transform(chunk: Chunk): Chunk {
    return new Chunk(
      this.evaluators.map((evaluate) => evaluate(chunk, this.scratch)),
      chunk.rowCount,
    );
  }
}

export const projectFactory: OperatorFactory<ProjectSpec> = { create: (spec, driver) => new Project(spec, driver) };
