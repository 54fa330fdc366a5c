import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

const SETUP = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, region INTEGER);
  INSERT INTO customers SELECT range, range % 50 FROM range(5000);
  CREATE TABLE orders (id BIGINT PRIMARY KEY, customer INTEGER, day INTEGER, total INTEGER);
  CREATE INDEX by_customer ON orders (customer, day);
  INSERT INTO orders SELECT range, range % 5000, range % 365, range % 97 FROM range(20000);
  CREATE TABLE wanted AS SELECT range::INTEGER AS id, range::INTEGER AS day FROM range(20)`;

function permutations(items) {
  if (items.length <= 1) return [items];
  return items.flatMap((item) => permutations(items.filter((other) => other !== item)).map((rest) => [item, ...rest]));
}

async function planOf(db, sql) {
  return (await arrays(db, `EXPLAIN ${sql}`))[0][0];
}

test.each([
  ['both columns in the index', ['wanted w', 'orders o'], 'o.customer = w.id AND o.day = w.day'],
  ['one column in the index', ['wanted w', 'orders o'], 'o.customer = w.id AND o.total = w.day'],
  ['a range on the second column', ['wanted w', 'orders o'], 'w.id = o.customer AND w.day < o.day'],
  ['an INTEGER probes a BIGINT key', ['wanted w', 'orders o'], 'o.id = w.id'],
  ['a filter picks the outer table', ['customers c', 'orders o'], 'o.customer = c.id AND o.id < 10 AND o.total = 3'],
  ['three tables', ['wanted w', 'orders o', 'customers c'], 'o.id = w.id AND c.id = o.customer AND c.region = 7'],
])('%s, in any order of FROM', async (_, tables, condition) => {
  const db = await openForTest({}, SETUP);
  const plans = await Promise.all(
    permutations(tables).map((order) => planOf(db, `SELECT o.total FROM ${order.join(', ')} WHERE ${condition}`)),
  );
  expect(new Set(plans).size).toBe(1);
  expect(plans[0].match(/IndexNestedLoopJoin inner, batched/g)).toHaveLength(tables.length - 1);
  expect(plans[0]).toMatchSnapshot();
});

test.each([
  ['left', 'SELECT o.total FROM orders o RIGHT JOIN wanted w ON o.customer = w.id AND o.total > 5'],
  ['semi', 'SELECT day FROM wanted WHERE id IN (SELECT customer FROM orders)'],
  ['anti', 'SELECT day FROM wanted w WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer = w.id AND day = w.day)'],
  ['mark', 'SELECT EXISTS (SELECT 1 FROM customers c WHERE c.id = w.id) AS known FROM wanted w'],
])('a join of type %s uses the index', async (type, sql) => {
  const plan = await planOf(await openForTest({}, SETUP), sql);
  expect(plan).toContain(`IndexNestedLoopJoin ${type}, batched`);
  expect(plan).toMatchSnapshot();
});
