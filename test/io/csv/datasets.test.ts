import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ownTable } from '../../support/answers.js';
import { openForTest } from '../../support/database.js';
import { openOracle, oracleTable } from '../../support/oracle.js';

const oracle = await openOracle();

const FOLDER = 'node_modules/vega-datasets/data';

function isFlat(name) {
  const content = JSON.parse(readFileSync(`${FOLDER}/${name}`, 'utf8'));
  const isFlatObject = (row) => Object.values(row).every((value) => value === null || typeof value !== 'object');
  return Array.isArray(content) && content.every(isFlatObject);
}

/** The differences that docs/csv.md and docs/json.md list, as changes to what DuckDB reads. */
const DIFFERENCES = [
  [/^flights-(2|5|10|20)k.json/, 'date::TIMESTAMP AS date, delay::BIGINT AS delay'],
  [/^flights-200k.json/, 'delay::BIGINT AS delay'],
  [/^(sp500|stocks).csv/, "strptime(date, '%b %d %Y')::DATE AS date"],
  [/^movies.json/, "Title ->> '$' AS Title"],
];

const names = readdirSync(FOLDER).filter((name) => /\.[ct]sv$/.test(name) || (name.endsWith('.json') && isFlat(name)));

test.each(names)(
  '%s of vega-datasets reads as in DuckDB',
  async (name) => {
    const path = `'${FOLDER}/${name}'`;
    const ours = await ownTable(await openForTest(), path);
    const changes = DIFFERENCES.find(([pattern]) => pattern.test(name))?.[1];
    const source = `read_${name.endsWith('.json') ? 'json' : 'csv'}(${path}, sample_size = -1)`;
    const theirs = await oracleTable(oracle, changes ? `(SELECT * REPLACE (${changes}) FROM ${source})` : source);
    expect(ours.columns).toEqual(theirs.columns);
    expect(ours.rows.length).toBe(theirs.rows.length);
    const differing = ours.rows.findIndex((row, index) => row.some((text, at) => text !== theirs.rows[index][at]));
    expect(ours.rows[differing]).toEqual(theirs.rows[differing]);
  },
  60_000,
);
