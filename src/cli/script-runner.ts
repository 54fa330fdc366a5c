import type { Column } from '../types/sql-type.js';

export interface StatementResult {
  readonly columns: readonly Column[];
  /** In array mode, with bigints, decimals and timestamps as strings. */
  readonly rows: unknown[][];
}

/** All that the command needs of a database. */
export interface ScriptRunner {
  /** Runs each statement when its result is asked for. */
  results(sql: string): AsyncIterable<StatementResult>;
  close(): Promise<void>;
}

export type OpenRunner = (options: { threads?: number }) => Promise<ScriptRunner>;
