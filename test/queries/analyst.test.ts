// These queries were written as an analyst would write them for DuckDB, without a look at morseldb's docs.

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { rowsOf } from '../support/answers.js';
import { openForTest } from '../support/database.js';
import { oracleAnswer, oracleForTest } from '../support/oracle.js';

const { setup, queries } = JSON.parse(readFileSync(new URL('analyst-queries.json', import.meta.url), 'utf8'));

test("an analyst's queries give DuckDB's rows", async () => {
  const script = setup.join(';\n');
  const [db, oracle] = [await openForTest({}, script), await oracleForTest(script)];
  for (const { name, sql } of queries) {
    const actual = await rowsOf(db, sql).catch(({ message }) => message);
    expect.soft(actual, name).toEqual((await oracleAnswer(oracle, sql)).rows);
  }
});
