import type { Rows } from '../answers.js';
import type { Query } from '../dataset.js';

/** Executes a prepared statement once for each row of parameters. The loop is the engine's, so a blocking one never awaits. */
export type Executions<Result> = (parameters: readonly number[][]) => Result[] | Promise<Result[]>;

/** A database that holds a dataset. */
export interface Engine {
  readonly name: string;
  readonly version: string;
  /** From SQL text to a whole result, in Arrow if the engine has that. The function returned reads it, off the clock. */
  query(sql: string): Promise<() => Rows>;
  prepareRead(sql: string): Promise<Executions<Rows>>;
  /** Each execution commits, and gives the number of rows that it changed. */
  prepareWrite(sql: string): Promise<Executions<number>>;
  /** How much linear memory it has needed so far. */
  peakBytes?(): number;
  close(): void | Promise<void>;
}

/** The work that is timed. The function that it returns gives the answer of each execution. */
export type Pass = () => Promise<() => Rows[]>;

export async function preparePass(engine: Engine, { sql, parameters, writes }: Query): Promise<Pass> {
  if (writes) {
    const write = await engine.prepareWrite(sql);
    return async () => {
      const changes = await write(parameters ?? [[]]);
      return () => changes.map((count) => [[count]]);
    };
  }
  if (parameters) {
    const read = await engine.prepareRead(sql);
    return async () => {
      const results = await read(parameters);
      return () => results;
    };
  }
  return async () => {
    const rows = await engine.query(sql);
    return () => [rows()];
  };
}

export async function answersOf(engine: Engine, query: Query): Promise<Rows[]> {
  const pass = await preparePass(engine, query);
  return (await pass())();
}

/** For an engine whose calls are asynchronous: each execution waits for the one before. */
export function inTurn<Result>(execute: (parameters: number[]) => Promise<Result>): Executions<Result> {
  return async (parameters) => {
    const results: Result[] = [];
    for (const row of parameters) results.push(await execute(row));
    return results;
  };
}
