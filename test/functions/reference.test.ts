import { expect, test } from 'vitest';
import { renderPage, sectionsOf } from '../../scripts/reference/page.js';
import { FUNCTIONS } from '../../src/expr/functions/table.js';
import { AGGREGATES } from '../../src/operators/aggregate/aggregate-table.js';
import { WINDOW_FUNCTIONS } from '../../src/plan/bind/window-calls.js';
import { arrays } from '../support/database.js';
import { CASES } from './cases.js';
import { agree, askOracle, db, oracle } from './comparison.js';

await oracle.run("SET TimeZone = 'UTC'");

const TABLES = { scalars: FUNCTIONS, aggregates: AGGREGATES, windows: WINDOW_FUNCTIONS };
const SECTIONS = sectionsOf(TABLES);

/** A window's example has a value for each row, and the page shows one. */
function queryOf(example, { from, table }) {
  if (table !== WINDOW_FUNCTIONS) return `SELECT (${example})::VARCHAR${from ? ` FROM ${from}` : ''}`;
  return `SELECT (${example})::VARCHAR FROM ${from} ORDER BY y = 30 DESC, y`;
}

function exampleFor(name, { names, example }) {
  return example.replace(names[0], name);
}

test.each(Object.keys(TABLES))('each of the %s is described once', (kind) => {
  const entries = SECTIONS.filter(({ table }) => table === TABLES[kind]).flatMap(({ entries }) => entries);
  // A name with a space in it is internal, and no query can call it.
  const names = [...TABLES[kind].keys()].filter((name) => !name.includes(' '));
  expect(entries.flatMap((entry) => entry.names).sort()).toEqual(names.sort());
});

test.each(SECTIONS)("$title: each name's example gives DuckDB's answer", async (section) => {
  for (const entry of section.entries) {
    expect(entry.example).toContain(entry.names[0]);
    for (const name of entry.names) {
      const sql = queryOf(exampleFor(name, entry), section);
      const [actual, expected] = [(await arrays(db, sql)).flat(), (await askOracle(sql)).flat()];
      const agreed = actual.map((value, row) => (agree(value, expected[row], 'DOUBLE') ? expected[row] : value));
      expect.soft(agreed, sql).toEqual(expected);
    }
  }
});

test('each function of numbers, text and conditions is compared on edges and NULLs too', () => {
  const tried = new Set(CASES.flatMap(([sql]) => sql.toLowerCase().match(/\w+|[^\w\s(),]+/g)));
  const sections = SECTIONS.filter(({ table, title }) => table === FUNCTIONS && !title.startsWith('Dates'));
  const names = sections.flatMap(({ entries }) => entries.flatMap((entry) => entry.names));
  expect(names.filter((name) => !tried.has(name))).toEqual(['random']);
});

test('docs/functions.md is current: `npm run docs` writes it', async () => {
  const results = new Map();
  for (const section of SECTIONS)
    for (const entry of section.entries) results.set(entry, (await arrays(db, queryOf(entry.example, section)))[0][0]);
  await expect(renderPage(SECTIONS, results)).toMatchFileSnapshot('../../docs/functions.md');
});
