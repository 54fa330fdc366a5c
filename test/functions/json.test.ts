import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';
import { checkProperty } from '../support/property.js';

const DEEP = "(repeat('[', 200000) || repeat(']', 200000))::JSON";

test('JSON of any depth is stored and searched, and what would recurse has a limit', async () => {
  const db = await openForTest({}, `CREATE TABLE t AS SELECT ${DEEP} AS j`);
  expect(await arrays(db, "SELECT length(j -> '$[0][0]'), json_array_length(j), length(to_json([j])) FROM t")).toEqual([
    [399_996, 1, 400_002],
  ]);
  const calls = ["j -> '$..a'", 'json_structure(j)', 'json_pretty(j)', 'json_contains(j, j)'];
  const queries = calls.map((call) => `SELECT ${call} FROM t`);
  for (const sql of [...queries, 'FROM t, json_tree(j)', `SELECT json_set('{}', '$${'.a'.repeat(101)}', '1')`])
    await expect(db.rows(sql), sql).rejects.toMatchObject({
      code: 'LIMIT',
      message: expect.stringMatching(/100 levels/),
    });
});

test('no digit of a number is lost', async () => {
  const sql = "SELECT json('[0.12345678901234567890, 1234567890.1234567891e15]'), 0.5::DECIMAL(20, 20)::JSON";
  expect(await arrays(await openForTest(), sql)).toEqual([
    ['[0.1234567890123456789,1.2345678901234567891e24]', `0.5${'0'.repeat(19)}`],
  ]);
});

test('a key that looks like a wildcard is a key where it is quoted or bare', async () => {
  const sql = `SELECT j -> '*', j -> '$."*"', j -> '$.""' FROM (SELECT '{"*": 1, "": 2}'::JSON AS j)`;
  expect(await arrays(await openForTest(), sql)).toEqual([['1', '1', '2']]);
});

test('the aggregates take ORDER BY, DISTINCT and FILTER', async () => {
  const sql = `SELECT json_group_array(i ORDER BY i DESC), json_group_array(DISTINCT i // 9),
    json_group_object(nullif(i, 0), i) FILTER (i > 0) FROM range(3) r(i)`;
  expect(await arrays(await openForTest(), sql)).toEqual([['[2,1,0]', '[0]', '{"1":1,"2":2}']]);
});

test('every node of a random document is at its full key, and is what JavaScript reads', async () => {
  const db = await openForTest();
  const statement = await db.prepare('SELECT value, $1 -> fullkey AS found FROM json_tree($1)');
  const text = fc.string({ unit: fc.constantFrom(...'a"\\/\n\0 é😀{[,:*.', 'fifteen letters'), maxLength: 4 });
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(text, fc.double({ noNaN: true, noDefaultInfinity: true }), fc.boolean(), fc.constant(null)),
      fc.array(tie('node'), { maxLength: 4 }),
      fc.dictionary(text, tie('node'), { maxKeys: 4 }),
    ),
  }));
  const nodesOf = (value) => [
    value,
    ...(value && typeof value === 'object' ? Object.values(value).flatMap(nodesOf) : []),
  ];
  const property = fc.asyncProperty(node, fc.nat(2), async (document, indent) => {
    const json = JSON.stringify(document, null, indent);
    const rows = await statement.rows([json]);
    expect(rows.map(({ value }) => JSON.parse(value))).toEqual(nodesOf(JSON.parse(json)));
    expect(rows.map(({ found }) => found)).toEqual(rows.map(({ value }) => value));
  });
  await checkProperty(property, Number(process.env.JSON_RUNS ?? 150));
});
