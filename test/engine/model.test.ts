import { describe, expect, test } from 'vitest';
import { arrays, compacted, engineOf, openForTest } from '../support/database.js';
import { alternate } from '../support/sweep.js';

// Random writes go to the database and to a Map of id -> [id, desk, code, amount]. `code` is unique unless NULL.

function randomNumbers(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

const SHAPES = {
  keyed: 'CREATE TABLE t (id INTEGER PRIMARY KEY, desk INTEGER, code VARCHAR UNIQUE, amount BIGINT NOT NULL)',
  unkeyed: 'CREATE TABLE t (id INTEGER UNIQUE, desk INTEGER, code VARCHAR UNIQUE, amount BIGINT NOT NULL)',
  partitioned:
    'CREATE TABLE t (id INTEGER PRIMARY KEY, desk INTEGER, code VARCHAR, amount BIGINT NOT NULL) PARTITION BY HASH (id) PARTITIONS 4',
};
const KEYS = 400;
const DESKS = 12;

const literal = (value) => (value === null ? 'NULL' : typeof value === 'string' ? `'${value}'` : value);
const valuesOf = (rows) => rows.map((row) => `(${row.map(literal).join(', ')})`).join(', ');
const sorted = (rows) => [...rows].sort((left, right) => left[0] - right[0]);

/** Each gives `run`, for a database or a transaction, and `apply`, which makes the model's next rows. */
function writes(random) {
  const row = () => [
    random(KEYS),
    random(8) ? random(DESKS) : null,
    random(3) ? null : `a long code ${random(9000)}`,
    random(1000),
  ];
  const rows = Array.from({ length: 1 + random(random(4) ? 3 : 60) }, row);
  const firsts = rows.filter(([id], index) => rows.findIndex((other) => other[0] === id) === index);
  const [low, desk, step] = [random(KEYS), random(DESKS), 1 + random(3)];
  const inRange = ([id]) => id >= low && id < low + 25;
  const sql = (text, parameters) => (db) => db.exec(text, parameters);
  const objects = rows.map(([id, desk, code, amount]) => ({ id, desk, code, amount }));
  const without = (model, others) => [...model.values()].filter(([id]) => !others.some((other) => other[0] === id));
  const update = (test, change) => (model) => [...model.values()].map((old) => (test(old) ? change(old) : old));
  return [
    { run: sql(`INSERT INTO t VALUES ${valuesOf(rows)}`), apply: (model) => [...model.values(), ...rows] },
    {
      run: sql(`INSERT INTO t VALUES ${valuesOf(rows)} ON CONFLICT (id) DO NOTHING`),
      apply: (model) => [...model.values(), ...firsts.filter(([id]) => !model.has(id))],
    },
    {
      run: sql(
        `INSERT INTO t VALUES ${valuesOf(rows)} ON CONFLICT (id) DO UPDATE SET amount = amount + excluded.amount, desk = excluded.desk WHERE excluded.amount > 200`,
      ),
      apply: (model) => [
        ...without(model, firsts),
        ...firsts.map((fresh) => {
          const old = model.get(fresh[0]);
          return !old ? fresh : fresh[3] > 200 ? [old[0], fresh[1], old[2], old[3] + fresh[3]] : old;
        }),
      ],
    },
    {
      needsPrimaryKey: true,
      run: (db) => db.insert('t', objects, { onConflict: 'replace' }),
      apply: (model) => [...without(model, rows), ...new Map(rows.map((fresh) => [fresh[0], fresh])).values()],
    },
    {
      run: sql('UPDATE t SET amount = amount + 1, desk = ? WHERE id = ?', [desk, low]),
      apply: update(
        ([id]) => id === low,
        ([id, , code, amount]) => [id, desk, code, amount + 1],
      ),
    },
    {
      run: sql('UPDATE t SET id = id + ? WHERE id >= ? AND id < ?', [step, low, low + 25]),
      apply: update(inRange, ([id, ...rest]) => [id + step, ...rest]),
    },
    {
      run: sql('UPDATE t SET desk = desk + 1, amount = nullif(amount, 7) WHERE desk = ?', [desk]),
      apply: update(
        (old) => old[1] === desk,
        ([id, , code, amount]) => [id, desk + 1, code, amount === 7 ? null : amount],
      ),
    },
    {
      run: sql('DELETE FROM t WHERE id >= ? AND id < ?', [low, low + 25]),
      apply: (model) => [...model.values()].filter((old) => !inRange(old)),
    },
    {
      run: sql('DELETE FROM t WHERE desk = ? AND amount < 500', [desk]),
      apply: (model) => [...model.values()].filter((old) => !(old[1] === desk && old[3] < 500)),
    },
  ];
}

async function expectAgreement(reader, model, random) {
  const all = sorted(model.values());
  const [key, desk] = [random(KEYS), random(DESKS)];
  expect(sorted(await arrays(reader, 'SELECT * FROM t'))).toEqual(all);
  expect(await arrays(reader, 'SELECT * FROM t WHERE id >= ? ORDER BY id', [key])).toEqual(
    all.filter(([id]) => id >= key),
  );
  expect(await arrays(reader, 'SELECT * FROM t WHERE id = ?', [key])).toEqual(all.filter(([id]) => id === key));
  expect(sorted(await arrays(reader, 'SELECT * FROM t WHERE desk = ?', [desk]))).toEqual(
    all.filter((row) => row[1] === desk),
  );
  const probed = (column) =>
    `SELECT t.* FROM range(2000) r(i) LEFT JOIN t ON t.${column} = r.i WHERE t.amount IS NOT NULL`;
  expect(sorted(await arrays(reader, probed('id')))).toEqual(all);
  expect(sorted(await arrays(reader, probed('desk')))).toEqual(all.filter((row) => row[1] !== null));
}

describe.each([1, 2])('on %i threads', (threads) => {
  test.each(alternate(Object.keys(SHAPES), threads))('a %s table and its snapshots agree with a Map', async (shape) => {
    const random = randomNumbers(Number(process.env.SEED ?? 1) + threads * 100 + shape.length);
    const db = await openForTest(
      { threads },
      `${SHAPES[shape]}; CREATE INDEX by_desk ON t (desk); SET morsel_rows = 64`,
    );
    const outcomes = { committed: 0, refused: 0 };
    const write = async (target, before) => {
      const choices = writes(random).filter(({ needsPrimaryKey }) => !needsPrimaryKey || shape !== 'unkeyed');
      const { run, apply } = choices[random(choices.length)];
      const rows = apply(before);
      const after = new Map(rows.map((row) => [row[0], row]));
      const codes = shape === 'partitioned' ? [] : rows.map((row) => row[2]).filter((code) => code !== null);
      const isValid =
        after.size === rows.length && new Set(codes).size === codes.length && rows.every((row) => row[3] !== null);
      outcomes[isValid ? 'committed' : 'refused']++;
      if (isValid) await run(target);
      else await expect(run(target)).rejects.toMatchObject({ code: 'CONSTRAINT' });
      return isValid ? after : before;
    };

    let model = new Map();
    const snapshots = [];
    for (let step = 0; step < Number(process.env.STEPS ?? 400); step++) {
      const choice = random(100);
      if (choice < 70) {
        model = await write(db, model);
      } else if (choice < 80) {
        const rollsBack = random(2) === 0;
        const transaction = db.transaction(async (tx) => {
          const own = await write(tx, await write(tx, model));
          if (random(4) === 0) await tx.exec('CHECKPOINT');
          await expectAgreement(tx, own, random);
          await expectAgreement(db, model, random);
          if (rollsBack) throw new RangeError('rolled back');
          return own;
        });
        if (rollsBack) await expect(transaction).rejects.toThrow(RangeError);
        else model = await transaction;
      } else if (choice < 83) {
        await db.exec('CHECKPOINT');
      } else if (choice < 88) {
        snapshots.push({ snapshot: db.snapshot(), model });
        if (snapshots.length > 3) snapshots.splice(random(4), 1)[0].snapshot.close();
      } else {
        for (const view of [...snapshots, { snapshot: db, model }])
          await expectAgreement(view.snapshot, view.model, random);
      }
    }
    expect(outcomes.committed).toBeGreaterThan(100);
    expect(outcomes.refused).toBeGreaterThan(10);
    for (const view of snapshots) await expectAgreement(view.snapshot, view.model, random);
    for (const { snapshot } of snapshots) snapshot.close();
    await db.exec('DROP TABLE t');
    await compacted(db);
    expect([db.memory().used, engineOf(db).head.pins]).toEqual([0, 1]);
  });
});
