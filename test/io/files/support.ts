import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { folderWith } from '../../support/files.js';
import { oracleForTest } from '../../support/oracle.js';

export const failure = (code, text) => ({ name: 'MorselError', code, message: expect.stringContaining(text) });

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

/** The query's result as DuckDB writes it. */
export async function duckdbParquet(query, options = 'COMPRESSION snappy') {
  const oracle = await oracleForTest();
  const path = `${folderWith()}/t.parquet`;
  await oracle.run(`COPY (${query}) TO '${path}' (${options})`);
  return readFileSync(path);
}

/** Registers the bytes, and gives a function that tells how many of them a query reads. */
export function registerCounted(db, name, bytes) {
  const blob = new Blob([bytes]);
  let bytesRead = 0;
  blob.slice = (start, end) => {
    bytesRead += end - start;
    return Blob.prototype.slice.call(blob, start, end);
  };
  db.register(name, blob);
  return async (sql, parameters = []) => {
    bytesRead = 0;
    const rows = await db.rows(sql, parameters, { rowMode: 'array' });
    return { rows, bytesRead };
  };
}
