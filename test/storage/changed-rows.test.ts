import { expect, test } from 'vitest';
import { ChangedRows } from '../../src/storage/changed-rows.js';
import { Scratch } from '../../src/wasm/scratch.js';
import { readValues } from '../../src/wasm/values.js';
import { engineOf, openForTest } from '../support/database.js';

function read(heap, rows, columns) {
  const scratch = new Scratch(heap, 0);
  const values = [];
  for (const reader = rows.open({ columns }); !reader.isDone; ) {
    const chunk = reader.read(scratch, 3);
    const vectors = chunk.columns.map((column) => readValues(column.flat(), chunk.rowCount, scratch));
    for (let row = 0; row < chunk.rowCount; row++) values.push(vectors.map((vector) => vector[row]).join(' '));
  }
  scratch.release();
  return values;
}

test('the rows of several commits can be read with their signs, after their rowsets have left the table', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR)');
  const { heap, head, commitListeners } = engineOf(db);
  const empty = db.memory().used;
  await db.exec("INSERT INTO t SELECT i, 'a long name ' || i FROM range(70000) r(i); DELETE FROM t WHERE id = 4");
  const rows = new ChangedRows(heap, head.findTable('t').schema);
  const listener = (changes) => rows.add(changes.rows[0]);
  commitListeners.add(listener);
  await db.exec(`UPDATE t SET name = 'b' WHERE id = 69999; DELETE FROM t WHERE id IN (3, 4, 40000);
    BEGIN; INSERT INTO t VALUES (-1, 'c'), (-2, NULL); DELETE FROM t WHERE id = -1; COMMIT;
    DELETE FROM t WHERE id = 69999; CHECKPOINT`);
  commitListeners.delete(listener);
  await db.exec('TRUNCATE t');
  expect(read(heap, rows, [2, 0, 1])).toEqual([
    '1 69999 b',
    '-1 69999 a long name 69999',
    '-1 3 a long name 3',
    '-1 40000 a long name 40000',
    '1 -2 ',
    '-1 69999 b',
  ]);
  rows.free();
  expect(db.memory().used).toBe(empty);
});
