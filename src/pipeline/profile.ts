export interface OperatorProfile {
  readonly title: string;
  /** The rows that it gave or, for a sink, took. */
  rows: number;
  chunks: number;
  /** Measured only under `EXPLAIN ANALYZE`. */
  milliseconds: number;
  readonly counters: Readonly<Record<string, number>>;
  readonly choices: Readonly<Record<string, string>>;
}

/** A profile for each operator of one driver. */
export type DriverProfile = readonly OperatorProfile[];

/** A profile for each driver of one pipeline. */
export type PipelineProfile = readonly DriverProfile[];
