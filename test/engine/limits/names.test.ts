import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';

const NAMES = ['__proto__', 'constructor', 'toString', 'hasOwnProperty', 'length', 'then', `a"b'; DROP TABLE t; --`];
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

test.each(NAMES)('%s is a name like any other, in every call', async (name) => {
  const db = await openForTest({ threads: 2 });
  const sql = `SELECT ${quoted(name)} FROM ${quoted(name)}`;
  await db.insert(name, [{ [name]: 1 }], { create: true });
  await db.insert(name, { [name]: [2] });
  await db.insert(name, await db.query(sql));
  await db.insert(name, await db.ipc(`${sql} LIMIT 1`));
  // A row that lacks the key does not inherit a value for it.
  await db.insert(name, [{}, { [name]: 3 }, {}]);
  const values = [1, 2, 1, 2, 1, null, 3, null];

  const rows = await db.rows(sql);
  expect(rows.map(Object.entries)).toEqual(values.map((value) => [[name, value]]));
  expect(rows.every((row) => Object.getPrototypeOf(row) === Object.prototype)).toBe(true);
  const batches = [await db.query(sql), tableFromIPC(await db.ipc(sql))];
  for await (const batch of db.stream(sql)) batches.push(batch);
  for (const batch of batches) expect(batch.schema.fields.map((field) => field.name)).toEqual([name]);
  expect(Array.from(batches[0].getChildAt(0), (value) => value && Number(value))).toEqual(values);
});

test.each(['csv', 'json', 'parquet', 'arrow'])('names survive a %s file', async (format) => {
  const db = await openForTest();
  const path = join(folderWith(), `names.${format}`);
  await db.exec(`COPY (SELECT ${NAMES.map((name, index) => `${index} AS ${quoted(name)}`)}) TO '${path}'`);
  const [row] = await db.rows(`FROM '${path}'`);
  expect(Object.entries(row)).toEqual(NAMES.map((name, index) => [name, index]));
  await db.exec(`CREATE TABLE t AS FROM '${path}'; COPY t FROM '${path}'`);
  expect(await arrays(db, 'FROM t')).toEqual([[...NAMES.keys()], [...NAMES.keys()]]);
});

test.each(['__proto__', 'constructor'])('%s is no function, type, option or setting', async (name) => {
  const db = await openForTest({ files: false });
  db.register('a.csv', new Blob(['a\n1']));
  const statements = `SELECT @(1); SELECT @(1) OVER (); SELECT @; SELECT 1::@; FROM @; FROM @(1); FROM information_schema.@;
    SET @ = 1; RESET @; SET join_method = '@'; SELECT date_part('@', DATE '2024-01-01'); SELECT INTERVAL '1 @';
    SELECT date_trunc('@', DATE '2024-01-01'); SELECT date_diff('@', DATE '2024-01-01', DATE '2024-01-01');
    SELECT extract(@ FROM DATE '2024-01-01'); FROM read_csv('a.csv', @ = 1); FROM read_csv('a.csv', encoding = '@');
    FROM read_csv('a.csv', types = {'@': 'INT'}); FROM read_csv('a.csv', types = {'a': '@'});
    FROM read_csv('a.csv', compression = '@'); FROM read_json('a.csv', @ = 1); FROM read_parquet('a.csv', @ = 1);
    COPY (SELECT 1) TO 'b' (FORMAT @); COPY (SELECT 1) TO 'b.csv' (@ 1)`;
  for (const sql of statements.replaceAll('@', name).split(';')) {
    const { code } = await db.rows(sql).catch((error) => error);
    expect.soft(code, sql).toMatch(/^(BINDER|SYNTAX|UNSUPPORTED|CONVERSION|IO)$/);
  }
});
