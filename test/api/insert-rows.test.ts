import * as arrow from 'apache-arrow';
import { expect, test } from 'vitest';
import { openForTest } from '../support/database.js';

const TABLE = 'CREATE TABLE t (id INT, name VARCHAR)';
const ROW = { id: 1, name: 'x' };

class Entity {
  #id = 1;
  get id() {
    return this.#id;
  }
}

class Named extends Entity {
  get name() {
    return 'x';
  }
}

class Labelled {
  id = 1;
  name = 'x';
  get label() {
    throw new Error('No column asks for this');
  }
}

class Misspelt extends Entity {
  get nmae() {
    return 'x';
  }
}

test.each([
  ['getters', new Named()],
  ['inherited fields', Object.assign(Object.create({ id: 1, method() {} }), { name: 'x' })],
  ['no prototype', Object.assign(Object.create(null), ROW)],
  ['fields that are not enumerable', Object.defineProperties({}, { id: { value: 1 }, name: { get: () => 'x' } })],
  ['a proxy', new Proxy(ROW, {})],
  ["Arrow's proxy", arrow.tableFromJSON([ROW]).get(0)],
])('a row with %s gives its values', async (_, row) => {
  const db = await openForTest({}, TABLE);
  await db.insert('t', [row]);
  await db.insert('made', [row], { create: true });
  expect(await db.rows('FROM t UNION ALL SELECT id, name FROM made')).toEqual([ROW, ROW]);
});

test("the table's columns say which getters and unlisted keys are read", async () => {
  const db = await openForTest({}, TABLE);
  await db.insert('t', [new Labelled(), new Proxy({}, { get: (_, key) => ROW[key] })]);
  expect(await db.rows('FROM t')).toEqual([ROW, ROW]);
});

test('the columns of an object may be getters', async () => {
  const db = await openForTest({}, TABLE);
  class Columns {
    get id() {
      return [1];
    }
  }
  await db.insert('t', new Columns());
  expect(await db.rows('FROM t')).toEqual([{ id: 1, name: null }]);
});

test.each([
  ['a misspelt getter', new Misspelt(), 'BINDER'],
  ['no known field', { other: 1 }, 'BINDER'],
  ['one column in two spellings', { id: 1, ID: 2 }, 'BINDER'],
  ['no readable field', new (class {})(), 'CONVERSION'],
  ['the form of a Map', new Map(Object.entries(ROW)), 'CONVERSION'],
  ['the form of an array', [1, 'x'], 'CONVERSION'],
  ['the form of a promise', Promise.resolve(ROW), 'CONVERSION'],
])('a row with %s is refused', async (_, row, code) => {
  const db = await openForTest({}, TABLE);
  await expect(db.insert('t', [ROW, row])).rejects.toMatchObject({ code });
  expect(await db.rows('FROM t')).toEqual([]);
});
