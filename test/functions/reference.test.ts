import { expect, test } from 'vitest';
import { hasResult, renderPage, SECTIONS } from '../../scripts/reference/page.js';
import { CORE_FUNCTIONS } from '../../src/functions/built-ins.js';
import { LIBRARY } from '../../src/functions/library.js';
import { FUNCTIONS } from '../../src/plan/rare/index.js';
import { arrays } from '../support/database.js';
import { agree, db, oracle } from '../support/differences.js';
import { askOracle } from '../support/oracle.js';
import { CASES } from './cases.js';

test('each function that a query can call is in one section of the page', () => {
  const listed = SECTIONS.flatMap(({ entries }) => entries);
  // A name with a space in it is internal, and the listings of the catalog have a page of their own.
  const callable = [...CORE_FUNCTIONS, ...LIBRARY, ...FUNCTIONS].filter(
    ({ names }) => !/ |^(duckdb|pragma)_/.test(names[0]),
  );
  expect(listed).toHaveLength(callable.length);
  expect(callable.filter((entry) => !listed.includes(entry))).toEqual([]);
});

test('no name is both in the library and outside it, so a call means the same before the library is loaded', () => {
  const core = new Set(CORE_FUNCTIONS.flatMap(({ names }) => names));
  expect(LIBRARY.flatMap(({ names }) => names).filter((name) => core.has(name))).toEqual([]);
});

test.each(SECTIONS)("$title: each name's example gives DuckDB's answer", async ({ entries, queryOf }) => {
  for (const { names, doc } of entries.filter(hasResult)) {
    expect(doc.example).toContain(names[0]);
    for (const name of names) {
      const sql = queryOf(doc.example.replace(names[0], name));
      const [actual, expected] = [(await arrays(db, sql)).flat(), (await askOracle(oracle, sql)).flat()];
      const agreed = actual.map((value, row) => (agree(value, expected[row], 'DOUBLE') ? expected[row] : value));
      expect.soft(agreed, sql).toEqual(expected);
    }
  }
});

test('each function of numbers, text and conditions is compared on edges and NULLs too', () => {
  const tried = new Set(CASES.flatMap(([sql]) => sql.toLowerCase().match(/\w+|[^\w\s(),]+/g)));
  const entries = SECTIONS.flatMap(({ title, entries }) =>
    /^(Dates|Enums|Variables|The session)/.test(title) ? [] : entries,
  );
  const names = entries.flatMap(({ kind, names, isVolatile }) => (kind === 'scalar' && !isVolatile ? names : []));
  // These have tests of their own, as the volatile ones do.
  const sketches = ['datasketch_cpc_estimate', 'datasketch_hll_estimate', 'datasketch_kll_quantile'];
  expect(names.filter((name) => !tried.has(name))).toEqual(['assert_true', 'alias', 'version', ...sketches]);
});

test('docs/functions.md is current: `npm run docs` writes it', async () => {
  const results = new Map();
  for (const { entries, queryOf } of SECTIONS)
    for (const entry of entries.filter(hasResult))
      results.set(entry, (await arrays(db, queryOf(entry.doc.example)))[0][0]);
  await expect(renderPage(results)).toMatchFileSnapshot('../../docs/functions.md');
});
