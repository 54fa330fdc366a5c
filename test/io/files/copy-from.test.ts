import { describe, expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { failure } from './support.js';

describe.each(['csv', 'parquet', 'arrow'])('COPY from %s', (format) => {
  /** Each list of names makes a file with the one row 1, 2, 3. */
  async function copy(target, ...files) {
    const db = await openForTest({}, 'CREATE TABLE t (id INTEGER, unit_price DOUBLE, note VARCHAR, more INTEGER)');
    const folder = folderWith();
    for (const [index, names] of files.entries())
      await db.exec(`COPY (FROM (VALUES (1, 2, 3)) v(${names})) TO '${folder}/${index}.${format}'`);
    await db.exec(`COPY t (${target}) FROM '${folder}/*.${format}'`);
    return arrays(db, 'SELECT id, unit_price, note FROM t');
  }

  test.each([
    ['id, unit_price, note', 'note, id, unit_price', [2, 3, '1']],
    ['id, unit_price, note', '"Unit Price", NOTE, Id', [3, 1, '2']],
    ['note, unit_price, id', 'id, unit_price, note', [1, 2, '3']],
    ['note, unit_price, id', 'x, y, z', [3, 2, '1']],
    ['id, unit_price, note', 'id, cost, note', [1, 2, '3']],
  ])('fills (%s) from (%s)', async (target, names, row) => {
    expect(await copy(target, names)).toEqual([row]);
  });

  test('matches each file of a glob by itself', async () => {
    expect(await copy('id, unit_price, note', 'id, unit_price, note', 'unit_price, note, id')).toEqual([
      [1, 2, '3'],
      [3, 1, '2'],
    ]);
  });

  test.each(['cost, id, note', 'x, y, id'])('refuses (%s), which partly matches in other places', async (names) => {
    await expect(copy('id, unit_price, note', names)).rejects.toMatchObject(failure('BINDER', '"id" would fill'));
  });
});

async function openWith(setup, files) {
  const db = await openForTest({}, setup);
  for (const [name, text] of Object.entries(files)) db.register(name, Buffer.from(text));
  return db;
}

test('names that differ only a little each find their own column', async () => {
  const db = await openWith('CREATE TABLE t (a_b INTEGER, ab INTEGER)', { 't.csv': 'AB,a_b\n1,2\n' });
  await db.exec("COPY t FROM 't.csv'");
  expect(await arrays(db, 'FROM t')).toEqual([[2, 1]]);
});

test("the option columns is matched with a CSV file's header, and keeps its own order", async () => {
  const db = await openWith('', { 't.csv': 'b,c,a\nx,25.03.2024,1\n' });
  const columns = "columns = {a: 'INTEGER', b: 'VARCHAR', c: 'DATE'}";
  expect(await arrays(db, `FROM read_csv('t.csv', ${columns})`)).toEqual([[1, 'x', new Date('2024-03-25')]]);
  expect(await arrays(db, `SELECT a FROM read_csv('t.csv', ${columns}) WHERE b = 'x'`)).toEqual([[1]]);
  await expect(db.rows(`FROM read_csv('t.csv', ${columns}, skip = 1, header = false)`)).rejects.toMatchObject(
    failure('CONVERSION', '"x"'),
  );
});

describe('the keys of JSON', () => {
  const open = () =>
    openWith('CREATE TABLE t (id INTEGER, price INTEGER)', {
      'misspelt.json': '{"id":1,"note":"x"}\n{"id":2,"prise":5}',
      'renamed.json': '[{"id":1,"cost":5}]\n',
      'short.json': '{"id":1}',
      'spare.json': '{"id":1,"cost":5}\n{"id":2,"price":null}',
    });

  test.each([
    ["COPY t FROM 'misspelt.json'", 'prise'],
    ["COPY t FROM 'renamed.json'", 'cost'],
    ["COPY t FROM '[mx]*.json'", 'prise'],
    ["COPY t FROM '[rs][eh]*.json'", 'cost'],
    ["COPY t FROM '[ms][ip]*.json'", 'prise'],
    ["FROM read_json('misspelt.json', columns = {id: 'INT', price: 'INT'})", 'prise'],
  ])('%s would lose a column', async (sql, key) => {
    const db = await open();
    await expect(db.exec(sql)).rejects.toMatchObject({
      code: 'IO',
      message: expect.stringMatching(`"price".*"${key}"`),
    });
    expect(await arrays(db, 'FROM t')).toEqual([]);
  });

  test.each([
    ["COPY t FROM 'short.json'", 1],
    ["COPY t FROM 'spare.json'", 2],
    ["COPY t (id) FROM 'misspelt.json'", 2],
    ["COPY t FROM '[rs][ep]*.json'", 3],
  ])('%s loses none', async (sql, changes) => {
    expect(await (await open()).exec(sql)).toEqual({ changes });
  });
});
