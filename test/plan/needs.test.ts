import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Call } from '../../src/engine/call.js';
import { arrays, openForTest } from '../support/database.js';
import { folderWith } from '../support/files.js';

/** Collects the need of each attempt at a plan that returns, from now on. */
function recordNeeds() {
  const needs = [];
  const { plan } = Call.prototype;
  const recording = new WeakSet();
  const spy = vi.spyOn(Call.prototype, 'plan').mockImplementation(function (request, planner, statement) {
    const recorded = (context) => {
      const made = planner(context);
      needs.push(made ? 'nothing' : context.need.kind);
      return made;
    };
    recording.add(recorded);
    return plan.call(this, request, recording.has(planner) ? planner : recorded, statement);
  });
  onTestFinished(() => spy.mockRestore());
  return needs;
}

// Each statement meets its need deep in the binder, and gives these rows once that has been supplied.
test.each([
  ['SELECT sum(n)::INT FROM filed', ['files'], [[3]]],
  ['SELECT k FROM t JOIN filed USING (n) ORDER BY k', ['files'], [['a'], ['b']]],
  ['SELECT k FROM t WHERE n = (SELECT max(n) FROM filed) GROUP BY k', ['files'], [['b']]],
  ['FROM (SELECT n FROM filed EXCEPT SELECT 1) ORDER BY n LIMIT 1', ['files'], [[2]]],
  ['WITH RECURSIVE r(n) AS (FROM filed UNION SELECT n + 1 FROM r WHERE n < 3) SELECT max(n) FROM r', ['files'], [[3]]],
  ['SELECT column_name FROM (DESCRIBE filed)', ['files'], [['n']]],
  ['SELECT count(*)::INT FROM named()', ['files'], [[2]]],
  ["INSERT INTO t SELECT 'c', n FROM filed WHERE n = 2 RETURNING k", ['files'], [['c']]],
  ['UPDATE t SET n = 0 FROM filed f WHERE f.n = t.n + 1 RETURNING k', ['files'], [['a']]],
  ['DELETE FROM t WHERE n > (SELECT min(n) FROM filed) RETURNING k', ['files'], [['b']]],
  ['SELECT b::INT FROM (PIVOT t ON k USING sum(n))', ['rows'], [[2]]],
  ['SELECT k FROM t ORDER BY k LIMIT (SELECT min(n) FROM filed)', ['files', 'rows'], [['a']]],
  ['WITH a AS (FROM filed), b AS (FROM a UNION ALL FROM a) SELECT count(*) FROM b', ['files'], [[4]]],
  ['SELECT max(rowid) FROM t', ['amendment'], [[1]]],
])('planning returns, and raises nothing, when %s has a need', async (sql, needs, rows) => {
  const path = join(folderWith({ 'n.csv': 'n\n1\n2\n' }), 'n.csv');
  const db = await openForTest();
  await db.exec(`
    CREATE TABLE t (k VARCHAR, n INTEGER);
    INSERT INTO t VALUES ('a', 1), ('b', 2);
    CREATE VIEW filed AS FROM '${path}';
    CREATE MACRO named(path := '${path}') AS TABLE FROM read_csv(path)`);
  const met = recordNeeds();
  expect(await arrays(db, sql)).toEqual(rows);
  expect(met).toEqual([...needs, 'nothing']);
});
