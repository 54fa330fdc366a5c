import { work } from './scenarios.js';

const FILL = 'CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t FROM range(100000); DELETE FROM t WHERE id < 10';

async function countAndClose(db) {
  const [{ count }] = await db.rows('SELECT count(*) AS count FROM t WHERE id % 2 = 0');
  await db.close();
  return count;
}

async function save({ open }) {
  const db = await open();
  await db.exec(FILL);
  const bytes = await db.save();
  await db.close();
  return [
    await countAndClose(await open({ from: bytes })),
    await countAndClose(await open({ from: new Blob([bytes]) })),
  ];
}

async function keep({ open }, path) {
  const db = await open(path);
  await db.exec(FILL);
  const second = await open(path).catch(({ code }) => code);
  await db.close();
  // This one stays open, and a program must end all the same.
  const [{ count }] = await (await open(path)).rows('SELECT count(*) AS count FROM t WHERE id % 2 = 0');
  return { second, count };
}

/** What every host runs. A file of the database is made in the current folder. */
export async function script(morseldb, options) {
  // Nothing closes this one either, and its query takes many slices.
  await (await morseldb.open({ threads: 2 })).rows('SELECT sum(range) FROM range(20000000)');
  return {
    exports: Object.keys(morseldb).sort(),
    ...(await work(morseldb, options)),
    saved: await save(morseldb),
    file: await keep(morseldb, `${crypto.randomUUID()}.db`).catch(({ code }) => code),
  };
}
