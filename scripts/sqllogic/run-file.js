import { openOracle } from '../duckdb.js';
import { faultOf } from './check.js';
import { recordsOf } from './records.js';

const DIALECT = 'postgresql';
const SETUP = 'SET integer_division = true';
const EXACT_ROWS = { rowMode: 'array', bigints: 'string', decimals: 'string', timestamps: 'string' };

/** Tries each failed record on native DuckDB, after the statements that came before it. */
async function askDuckDb(records, faults) {
  const connection = await openOracle(SETUP);
  const run = async (sql) => (await connection.runAndReadAll(sql)).getRows();
  const verdicts = [];
  for (const record of records) {
    const fault = faults.get(record);
    const duckDbFault = fault !== undefined || !record.types ? await faultOf(record, run) : undefined;
    if (fault !== undefined) verdicts.push({ line: record.line, sql: record.sql, fault, duckDbFault });
  }
  connection.closeSync();
  return verdicts;
}

/** Runs one file on an empty database. A record that DuckDB fails too is `excused`, and not `failed`. */
export async function runFile(text, db) {
  const records = [...recordsOf(text, DIALECT)];
  const faults = new Map();
  await db.exec(SETUP);
  for (const record of records) {
    const fault = await faultOf(record, (sql) => db.rows(sql, [], EXACT_ROWS));
    if (fault !== undefined) faults.set(record, fault);
  }
  const verdicts = faults.size > 0 ? await askDuckDb(records, faults) : [];
  return {
    passed: records.length - faults.size,
    excused: verdicts.filter(({ duckDbFault }) => duckDbFault !== undefined),
    failed: verdicts.filter(({ duckDbFault }) => duckDbFault === undefined),
  };
}
