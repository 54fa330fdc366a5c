import { expect, test } from 'vitest';
import { summaryOf, warningOf } from '../../examples/playground/workbench/outcome-text.js';
import { splitScript } from '../../examples/playground/workbench/steps.js';
import { Script } from '../../src/engine/script.js';

const pieces = (script: string) => splitScript(script).map(({ from, to }) => script.slice(from, to));

test.each([
  [["SELECT ';', 'it''s;';", 'SELECT 1 AS ";"";"']],
  [["SELECT E'\\';', e'\\\\';", "SELECT date'\\';", 'SELECT 2']],
  [['SELECT $$;$$, $a$ $$; $A$; $a$;', 'SELECT 1 AS a$b$;', 'SELECT 1 AS c$b$']],
  [["SELECT 1 -- ;'\n;", 'SELECT /* ; /* ; */ ; */ 2;', 'SELECT 3']],
  [['BEGIN; SELECT CASE WHEN true THEN 1 END; END;', 'START TRANSACTION; SELECT 2; ABORT;', 'SELECT 3']],
  [['SELECT 1 AS €$a$;', 'SELECT 2 AS €$a$']],
])('the playground splits %j where the engine does', (expected) => {
  const script = `; /* ; */ ${expected.join(' ;; -- ;\n')}`;
  expect(pieces(script)).toEqual(expected);
  expect(new Script(script).split().length).toBe(expected.length);
});

test.each([
  ['(SELECT 1)', '('],
  ['with t(a) AS (SELECT 1), u AS (FROM t) from u', 'FROM'],
  ['WITH t AS (SELECT 1) (FROM t)', '('],
  ['WITH t AS (SELECT 1) INSERT INTO u SELECT * FROM t', 'INSERT'],
])('the verb of %s is %s', (sql, verb) => {
  expect(splitScript(sql)[0].verbs).toEqual([verb]);
});

test('only a write that stands is warned of', () => {
  const warning = (script: string, changes: number) => warningOf({ steps: splitScript(script), finished: 1, changes });
  expect(warning('BEGIN; DELETE FROM t; COMMIT; FROM u', 2)).toMatch(/^3 of 4 statements had run.*2 rows changed/);
  for (const first of ['SELECT 1', 'SET threads = 1', 'BEGIN; SELECT 1; COMMIT', 'BEGIN; DELETE FROM t; ROLLBACK'])
    expect(warning(`${first}; FROM u`, 0)).toBeUndefined();
});

test('a write that finds no row says so', () => {
  const summary = (script: string) => summaryOf({ steps: splitScript(script), finished: 1, changes: 0 }, 20);
  expect([summary('DELETE FROM t'), summary('DROP TABLE t')]).toEqual(['0 rows changed in 20 ms', 'Done in 20 ms']);
});
