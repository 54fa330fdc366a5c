import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../pipeline/operator.js';
import type { QueryContext } from '../pipeline/query-context.js';
import type { Steps } from '../types/steps.js';
import type { Scratch } from '../wasm/scratch.js';

type Task<Spec> = (spec: Spec, query: QueryContext, scratch: Scratch, dop: number) => Steps;

class TaskOperator<Spec> extends Operator {
  constructor(
    private readonly spec: Spec,
    private readonly task: Task<Spec>,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    this.work = this.task(this.spec, this.query, this.scratch, this.driver.dop);
  }

  /** The driver asks only once the work is done. */
  override isFinished(): boolean {
    return true;
  }
}

/** A source that gives no rows, and does one long piece of work in steps. */
export function taskFactory<Spec extends OperatorSpec>(task: Task<Spec>): OperatorFactory<Spec> {
  return { create: (spec, driver) => new TaskOperator(spec, task, driver) };
}
