import type { OperatorSpec } from './operator.js';

/** The end of a pipeline that must see every row in order, on the calling thread. */
export interface SerialTail {
  readonly operators: readonly OperatorSpec[];
  /** These two bring the rows of several drivers to it. With one driver they are left out, and nothing is copied. */
  readonly gatherSink: OperatorSpec;
  readonly gatherSource: OperatorSpec;
}

export interface PipelineSpec {
  /** From the source on. Each driver has its own. */
  readonly operators: readonly OperatorSpec[];
  readonly tail?: SerialTail;
  /** Its sink is told where morsels begin, as a gather is. */
  readonly keepsOrder?: boolean;
  /** The positions of the pipelines that must have finished before this one starts. */
  readonly after: readonly number[];
  /** For a pipeline of one driver that nobody waits for: it runs on a worker, if there is one. */
  readonly isBackground?: boolean;
}

/** A physical plan, as plain data. */
export interface QuerySpec {
  readonly pipelines: readonly PipelineSpec[];
  readonly slotCount: number;
  /** The pipeline that all the others work for. Once it has ended, as at a LIMIT, they are stopped. */
  readonly final?: number;
}
