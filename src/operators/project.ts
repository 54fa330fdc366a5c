import { compileProjection, type Projection } from '../evaluation/evaluate.js';
import type { Expr } from '../expr/expr.js';
import type { DriverContext, OperatorFactory, OperatorSpec } from '../pipeline/operator.js';
import type { Chunk } from '../wasm/chunk.js';
import { StreamingOperator } from './streaming-operator.js';

export interface ProjectSpec extends OperatorSpec {
  readonly kind: 'project';
  readonly exprs: readonly Expr[];
}

class Project extends StreamingOperator {
  private readonly project: Projection;

  constructor({ exprs }: ProjectSpec, driver: DriverContext) {
    super(driver);
    this.project = compileProjection(exprs, this.query);
  }

  protected transform(chunk: Chunk): Chunk {
    return this.project(chunk, this.scratch);
  }
}

export const projectFactory: OperatorFactory<ProjectSpec> = {
  isReusable: true,
  create: (spec, driver) => new Project(spec, driver),
};
