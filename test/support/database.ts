import { onTestFinished } from 'vitest';
import { open } from '../../src/index.js';

/** A database whose workers have started, and which closes with the test. */
export async function openForTest(options = {}, setup = '') {
  const db = await open({ threads: 1, memoryLimit: 2 ** 30, ...options });
  onTestFinished(() => db.close());
  await db.ready;
  await db.exec(setup);
  return db;
}

export function engineOf(db) {
  return db.runner.connect().engine;
}

export function arrays(db, sql, parameters = []) {
  return db.rows(sql, parameters, { rowMode: 'array' });
}

/** The work of the last query that `run` starts. */
export async function workOf(db, run) {
  const engine = engineOf(db);
  const executions = [];
  engine.onExecution = (execution) => executions.push(execution);
  const result = await (typeof run === 'string' ? arrays(db, run) : run());
  engine.onExecution = undefined;
  const operators = executions.at(-1).profiles.flat(3);
  /** A profile for each driver of the operators whose title starts so. */
  const drivers = (title) => operators.filter((operator) => operator.title.startsWith(title));
  const total = (title, counter) => {
    if (drivers(title).length === 0)
      throw new Error(`No ${title} among ${operators.map((operator) => operator.title)}`);
    return drivers(title).reduce((sum, operator) => sum + (operator.counters[counter] ?? operator[counter]), 0);
  };
  return { result, drivers, total };
}

/** Resolves once no background compaction is under way or due. */
export function compacted(db) {
  return db.runner.connect().compactor.whenIdle();
}

/** For comparing rows whose order is free, with numbers and bigints alike. */
export const sorted = (rows) => rows.map((row) => row.map(String).join()).sort();
