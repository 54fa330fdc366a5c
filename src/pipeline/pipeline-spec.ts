import type { OperatorSpec } from './operator.js';

/** The end of a pipeline that must see every row in order, on the calling thread. */
export interface SerialTail {
  readonly operators: readonly OperatorSpec[];
  /**
   * These two operators bring the rows of several drivers to the tail. With one driver they are left out, and nothing
   * is copied.
   */
  readonly gatherSink: OperatorSpec;
  readonly gatherSource: OperatorSpec;
}

export interface PipelineSpec {
  /** The operators, from the source to the sink. Each driver makes its own from these. */
  readonly operators: readonly OperatorSpec[];
  readonly tail?: SerialTail;
  /** Whether the sink is told where morsels begin, as a gather is. */
  readonly keepsOrder?: boolean;
  /** The source gives its last morsel first, so even a lone driver's sink must hear of them. */
  readonly isBackward?: boolean;
  /** The positions of the pipelines that must have finished before this one starts. */
  readonly after: readonly number[];
  /**
   * The pipeline belongs to the step of this recursion, and runs again in each round. It then waits only for other
   * pipelines of that step.
   */
  readonly loop?: number;
  /** Nobody waits for a background pipeline. It has one driver, which runs on a worker if there is one. */
  readonly isBackground?: boolean;
}

/** A physical plan, as plain data. */
export interface QuerySpec {
  readonly pipelines: readonly PipelineSpec[];
  readonly slotCount: number;
  /** The pipeline that all the others work for. Once it has ended, as at a LIMIT, they are stopped. */
  readonly final?: number;
}

/** The pipeline's operators from the source to the sink, without the two of a gather. */
export function operatorsOf({ operators, tail }: PipelineSpec): readonly OperatorSpec[] {
  return tail ? [...operators, ...tail.operators] : operators;
}
