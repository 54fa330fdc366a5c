import { expect, test } from 'vitest';
import { openForTest } from '../support/database.js';

const SETUP = `
  CREATE TABLE airports (code VARCHAR PRIMARY KEY, city VARCHAR);
  CREATE TABLE routes (origin VARCHAR, city VARCHAR, flights INTEGER)`;

// A ^ stands before the spot that the error must name.
test.each([
  ['SELECT *\nFROM ^airprts', 'Unknown table "airprts". Did you mean "airports"?'],
  ['INSERT INTO ^rutes VALUES (1)', 'Unknown table "rutes". Did you mean "routes"?'],
  ['SELECT ^rout.city FROM routes', 'Unknown table "rout". Did you mean "routes"?'],
  ['SELECT ^routes.* FROM routes r', 'Unknown table "routes". Did you mean "r"?'],
  ['SELECT code,\n  ^ctiy FROM airports', 'Unknown column "ctiy". Did you mean "city"?'],
  ['SELECT a.^orign FROM airports a, routes', 'Unknown column "a.orign". (line'],
  ['SELECT flights AS total FROM routes ORDER BY ^totl', 'Unknown column "totl". Did you mean "total"?'],
  ['SELECT 1 FROM airports WHERE EXISTS (SELECT 1 FROM routes WHERE origin = ^cod)', 'Did you mean "code"?'],
  ['SELECT * FROM airports JOIN routes USING (^origin)', 'Unknown column "origin"'],
  ["INSERT INTO routes (^orgin) VALUES ('x')", 'Unknown column "orgin" in table "routes". Did you mean "origin"?'],
  ['SELECT ^lenght(city) FROM airports', 'Unknown function "lenght". Did you mean "length"?'],
  ['SELECT ^__proto__()', 'Unknown function "__proto__"'],
  ['SELECT ^cuont(city) FROM airports', 'Unknown function "cuont". Did you mean "count"?'],
  ['SELECT ^cuont(*) FROM airports', 'Unknown function "cuont". Did you mean "count"?'],
  ['SELECT * FROM ^rnage(3)', 'Unknown table function "rnage". Did you mean "range"?'],
  ['SELECT ^city FROM airports a, routes r', 'Column "city" is ambiguous: it could be "a.city" or "r.city"'],
  ['SELECT ^t.city FROM airports t, routes t', 'Two tables are named "t"'],
  ['SELECT ^* FROM routes, routes', 'Two tables are named "routes"'],
  ['SELECT ^t.* FROM airports t, range(1) t', 'Two tables are named "t"'],
  ['SELECT origin, 1 + ^flights FROM routes GROUP BY origin', 'Column "flights" must be in GROUP BY'],
  ['SELECT count(*), ^* FROM routes', 'Column "origin" must be in GROUP BY'],
  ['SELECT origin FROM routes GROUP BY 1\nHAVING ^flights > 0', 'Column "flights" must be in GROUP BY'],
  ['SELECT origin FROM routes GROUP BY 1 ORDER BY ^city', 'Column "city" must be in GROUP BY'],
  ['SELECT origin FROM routes GROUP BY ^2', 'GROUP BY 2 is not between 1 and 1'],
  ["SELECT origin FROM routes ORDER BY ^'origin'", 'ORDER BY a constant has no effect'],
  ['SELECT 1 FROM routes WHERE ^sum(flights) > 0', 'The aggregate sum is not allowed in WHERE'],
  ['SELECT 1 FROM routes GROUP BY ^max(city)', 'The aggregate max is not allowed in GROUP BY'],
  ['SELECT max(^count(*)) FROM routes', 'The aggregate count is not allowed in another aggregate'],
  ['SELECT 1 FROM routes JOIN airports ON ^count(*) > 0', 'The aggregate count is not allowed in a join condition'],
  ['VALUES (^min(1))', 'The aggregate min is not allowed in VALUES'],
  ['SELECT 1 LIMIT ^count(*)', 'The aggregate count is not allowed in LIMIT'],
  ['SELECT 1 FROM routes LIMIT ^flights', 'LIMIT and OFFSET cannot use a column'],
  ['SELECT (^SELECT code, city FROM airports)', '(SELECT code, city FROM airports) must give one column, but gives 2'],
  ['SELECT 1 IN (^FROM routes)', 'The subquery (FROM routes) must give one column, but gives 3'],
  ['SELECT (SELECT ^city) FROM airports a, routes r', 'Column "city" is ambiguous: it could be "a.city" or "r.city"'],
  [
    'SELECT (SELECT 1 FROM airports WHERE code = ^origin) FROM routes GROUP BY city',
    'Column "origin" must be in GROUP BY',
  ],
  ['SELECT ^flights IN (SELECT 1) FROM routes GROUP BY city', 'Column "flights" must be in GROUP BY'],
  ['SELECT ^(SELECT flights) FROM routes GROUP BY (SELECT flights) + 1', 'This subquery must be in GROUP BY'],
  [
    'SELECT 1 FROM routes WHERE 1 = (SELECT ^max(flights))',
    'The aggregate max reads only the columns of an outer query',
  ],
  ['SELECT ^sum(*) FROM routes', 'Only count takes *'],
  ['SELECT ^abs(DISTINCT flights) FROM routes', 'DISTINCT is for aggregates'],
])('%s', async (marked, message) => {
  const db = await openForTest({}, SETUP);
  const linesBefore = marked.slice(0, marked.indexOf('^')).split('\n');
  await expect(db.rows(marked.replace('^', ''))).rejects.toMatchObject({
    code: 'BINDER',
    message: expect.stringContaining(message),
    line: linesBefore.length,
    column: linesBefore.at(-1).length + 1,
  });
});
