import { CamelCasePlugin, Kysely, Migrator, NO_MIGRATIONS, sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { MorselDialect } from '../../src/connectors/kysely.js';
import type { Database } from '../../src/index.js';
import { arrays, openForTest } from '../support/database.js';

const SHOP = `
  CREATE SEQUENCE ids;
  CREATE TABLE people (id INTEGER PRIMARY KEY DEFAULT nextval('ids'), name VARCHAR NOT NULL, city VARCHAR DEFAULT 'Oslo');
  CREATE TABLE pets (owner INTEGER, name VARCHAR, facts JSON);
  INSERT INTO people (name) VALUES ('Ada'), ('Bo');
  INSERT INTO pets VALUES (1, 'Rex', '{"legs": 4, "toys": ["ball"]}'), (1, 'Pip', '{"legs": 2, "toys": []}')`;

async function openKysely(setup = SHOP, { plugins, ...options } = {}) {
  const database = await openForTest({}, setup);
  return { database, db: new Kysely({ dialect: new MorselDialect({ database, ...options }), plugins }) };
}

const namesIn = async (db) =>
  (await db.selectFrom('people').select('name').orderBy('id').execute()).map(({ name }) => name);
const addPerson = (db, name) => db.insertInto('people').values({ name }).execute();

describe('queries', () => {
  test('joins, groups, subqueries and limits take parameters', async () => {
    const { db } = await openKysely();
    const rows = await db
      .with('owners', (query) => query.selectFrom('people').selectAll().where('name', 'in', ['Ada', 'Bo']))
      .selectFrom('owners')
      .leftJoin('pets', 'pets.owner', 'owners.id')
      .select(({ fn }) => ['owners.name', fn.count('pets.name').as('pets')])
      .where('city', 'ilike', 'os%')
      .groupBy('owners.name')
      .orderBy('pets', 'desc')
      .limit(5)
      .offset(0)
      .execute();
    expect(rows).toEqual([
      { name: 'Ada', pets: 2 },
      { name: 'Bo', pets: 0 },
    ]);
  });

  test('writes count their rows, or return them', async () => {
    const { db } = await openKysely();
    const inserted = db.insertInto('people').values([{ name: 'Cy', city: 'Rome' }, { name: 'Di' }]);
    expect(await inserted.returningAll().execute()).toEqual([
      { id: 3, name: 'Cy', city: 'Rome' },
      { id: 4, name: 'Di', city: 'Oslo' },
    ]);
    const upsert = db
      .insertInto('people')
      .values({ id: 1, name: 'Eve' })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ name: ({ ref }) => ref('excluded.name') }));
    expect(await upsert.executeTakeFirst()).toMatchObject({ numInsertedOrUpdatedRows: 1n });
    const update = db.updateTable('people').set({ city: null }).where('city', '=', 'Oslo');
    expect(await update.executeTakeFirst()).toMatchObject({ numUpdatedRows: 3n });
    expect(await db.deleteFrom('people').where('id', '>', 9).executeTakeFirst()).toEqual({ numDeletedRows: 0n });
    const merge = db.mergeInto('people').using('pets', 'pets.owner', 'people.id');
    expect(await merge.whenMatchedAnd('pets.name', '=', 'Rex').thenDelete().executeTakeFirst()).toEqual({
      numChangedRows: 1n,
    });
    expect(await namesIn(db)).toEqual(['Bo', 'Cy', 'Di']);
  });

  test('paths into JSON are operands like any other', async () => {
    const { db } = await openKysely();
    const found = (operator, step, value) =>
      db
        .selectFrom('pets')
        .select('name')
        .where('owner', '=', 1)
        .where((eb) => eb(step(eb.ref('facts', operator)), '=', value))
        .execute();
    expect(await found('->>', (facts) => facts.key('toys').at(0), 'ball')).toEqual([{ name: 'Rex' }]);
    expect(await found('->>$', (facts) => facts.key('toys').at(0), 'ball')).toEqual([{ name: 'Rex' }]);
    expect(await found('->', (facts) => facts.key('legs'), '2')).toEqual([{ name: 'Pip' }]);
    expect(await found('->$', (facts) => facts.key('legs'), '2')).toEqual([{ name: 'Pip' }]);
  });

  test('odd names are quoted, and a plan can be asked for', async () => {
    const { db } = await openKysely('CREATE TABLE "a""b" AS SELECT 1 AS "select"');
    expect(await db.selectFrom('a"b').select('select').execute()).toEqual([{ select: 1 }]);
    expect(await db.selectFrom('a"b').selectAll().explain()).toEqual([{ plan: expect.stringContaining('Scan') }]);
  });

  test("a failure is the database's own error", async () => {
    const { db } = await openKysely();
    await expect(addPerson(db, null)).rejects.toMatchObject({ name: 'MorselError', code: 'CONSTRAINT' });
  });
});

describe('transactions', () => {
  test('one commits whole or not at all, and others do not see into it', async () => {
    const { db } = await openKysely();
    await db.transaction().execute(async (tx) => {
      await addPerson(tx, 'Cy');
      expect([await namesIn(tx), await namesIn(db)]).toEqual([
        ['Ada', 'Bo', 'Cy'],
        ['Ada', 'Bo'],
      ]);
    });
    const failing = db.transaction().execute((tx) => addPerson(tx, 'Di').then(() => addPerson(tx, null)));
    await expect(failing).rejects.toMatchObject({ code: 'CONSTRAINT' });
    const controlled = await db.startTransaction().setIsolationLevel('serializable').execute();
    await addPerson(controlled, 'Eve');
    await expect(controlled.savepoint('here').execute()).rejects.toThrow('not supported');
    await controlled.rollback().execute();
    expect(await namesIn(db)).toEqual(['Ada', 'Bo', 'Cy']);
  });

  test('many at once lose no update', async () => {
    const { db } = await openKysely('CREATE TABLE counter AS SELECT 0 AS n');
    const add = async (tx) => {
      const { n } = await tx.selectFrom('counter').select('n').executeTakeFirstOrThrow();
      await tx
        .updateTable('counter')
        .set('n', n + 1)
        .execute();
    };
    await Promise.all(Array.from({ length: 20 }, () => db.transaction().execute(add)));
    expect(await db.selectFrom('counter').select('n').execute()).toEqual([{ n: 20 }]);
  });

  test('one that is read-only keeps its version, and holds up no writer', async () => {
    const { db } = await openKysely();
    const reading = await db.startTransaction().setAccessMode('read only').execute();
    await addPerson(db, 'Cy');
    expect(await namesIn(reading)).toEqual(['Ada', 'Bo']);
    await expect(addPerson(reading, 'Di')).rejects.toMatchObject({ code: 'TRANSACTION' });
    await reading.commit().execute();
  });
});

describe('streams', () => {
  const MANY = `CREATE TABLE many AS
    SELECT range AS n, range / 4 AS quarter, (range / 100)::DECIMAL(9, 2) AS price, DATE '2020-01-01' + range::INT AS day,
      {'tags': [range::VARCHAR]} AS nested
    FROM range(20000)`;

  test.each([{}, { bigints: 'always', decimals: 'string', timestamps: 'string' }])(
    'a stream gives the values of db.rows, with the options %o',
    async (rows) => {
      const { db, database } = await openKysely(MANY, { rows });
      const streamed = [];
      for await (const row of db.selectFrom('many').selectAll().stream()) streamed.push(row);
      expect(streamed).toEqual(await database.rows('FROM many', [], rows));
      expect(await db.selectFrom('many').selectAll().limit(3).execute()).toEqual(streamed.slice(0, 3));
    },
  );

  test('an endless query waits for its reader, and stops when that leaves', async () => {
    const { db, database } = await openKysely('');
    const idle = database.memory().used;
    const endless = db.selectFrom(sql`range(1000000000000)`.as('numbers')).selectAll();
    for await (const { range } of endless.stream()) if (range === 50_000) break;
    expect(database.memory().used).toBe(idle);
  });

  test('writes go on beside a stream, and the rows that a write returns can be streamed', async () => {
    const { db, database } = await openKysely(MANY);
    for await (const { n } of db.selectFrom('many').select('n').stream())
      if (n % 5000 === 0) await db.insertInto('many').values({ n: -1 }).execute();
    const deleted = [];
    await db.transaction().execute(async (tx) => {
      for await (const { n } of tx.deleteFrom('many').where('n', '<', 0).returning('n').stream()) deleted.push(n);
      expect(await arrays(database, 'SELECT count(*) FROM many')).toEqual([[20_004]]);
    });
    expect(deleted).toEqual([-1, -1, -1, -1]);
  });

  test('an error comes out of the loop', async () => {
    const { db } = await openKysely();
    await expect(db.selectFrom('nobody').selectAll().stream().next()).rejects.toMatchObject({ code: 'BINDER' });
  });
});

test('introspection lists schemas, tables and views, whatever the plugins do', async () => {
  const setup = `${SHOP}; DROP TABLE pets; COMMENT ON COLUMN people.city IS 'At birth'; CREATE TEMP TABLE scratch (n INT);
    CREATE SCHEMA other; CREATE VIEW other.people AS SELECT [1.5] AS two_words`;
  const { db } = await openKysely(setup, { plugins: [new CamelCasePlugin()] });
  const column = (name, dataType, rest) => ({
    name,
    dataType,
    isNullable: true,
    hasDefaultValue: false,
    isAutoIncrementing: false,
    ...rest,
  });
  expect(await db.introspection.getSchemas()).toEqual([{ name: 'main' }, { name: 'other' }]);
  expect(await db.introspection.getTables()).toMatchObject([
    {
      schema: 'main',
      name: 'people',
      isView: false,
      columns: [
        column('id', 'INTEGER', { isNullable: false, hasDefaultValue: true, isAutoIncrementing: true }),
        column('name', 'VARCHAR', { isNullable: false }),
        column('city', 'VARCHAR', { hasDefaultValue: true, comment: 'At birth' }),
      ],
    },
    { schema: 'other', name: 'people', isView: true, columns: [column('two_words', 'DECIMAL(2,1)[]')] },
  ]);
});

describe('migrations', () => {
  const MIGRATIONS = {
    '1-tables': {
      async up({ schema }) {
        await schema
          .createTable('shops')
          .addColumn('id', 'uuid', (column) => column.primaryKey().defaultTo(sql`gen_random_uuid()`))
          .addColumn('name', 'varchar(50)', (column) => column.notNull().unique())
          .addColumn('opened', 'timestamptz', (column) => column.defaultTo(sql`now()`))
          .execute();
        await schema
          .createTable('sales')
          .addColumn('shop', 'uuid', (column) => column.references('shops.id'))
          .addColumn('amount', 'numeric(8, 2)', (column) => column.check(sql`amount > 0`))
          .execute();
      },
      async down({ schema }) {
        for (const table of ['sales', 'shops']) await schema.dropTable(table).execute();
      },
    },
    '2-notes': {
      async up({ schema }) {
        await schema.alterTable('sales').addColumn('note', 'text').execute();
        await schema.createIndex('by_note').on('sales').column('note').execute();
      },
      async down({ schema }) {
        await schema.dropIndex('by_note').execute();
        await schema.alterTable('sales').dropColumn('note').execute();
      },
    },
  };
  const migratorOf = (db, migrations, options) =>
    new Migrator({ db, provider: { getMigrations: async () => migrations }, ...options });
  const tablesOf = async (db) =>
    (await db.introspection.getTables()).map(({ name, columns }) => `${name}: ${columns.map(({ name }) => name)}`);

  test.each([undefined, 'history'])('they go up and down, with their records in the schema %s', async (schema) => {
    const { db } = await openKysely('');
    const migrator = migratorOf(db, MIGRATIONS, { migrationTableSchema: schema });
    expect((await migrator.migrateToLatest()).error).toBeUndefined();
    expect(await tablesOf(db)).toEqual(['sales: shop,amount,note', 'shops: id,name,opened']);
    expect(await migrator.migrateToLatest()).toEqual({ results: [] });
    expect((await migrator.migrateTo(NO_MIGRATIONS)).error).toBeUndefined();
    expect(await tablesOf(db)).toEqual([]);
  });

  test('one that fails undoes the whole run', async () => {
    const { db } = await openKysely('');
    const failing = { ...MIGRATIONS, '3-wrong': { up: ({ schema }) => schema.dropTable('nothing').execute() } };
    expect((await migratorOf(db, failing).migrateToLatest()).error).toMatchObject({ code: 'BINDER' });
    expect(await tablesOf(db)).toEqual([]);
    expect((await migratorOf(db, MIGRATIONS).migrateToLatest()).results).toHaveLength(2);
  });

  test.each([false, true])('three at once run each only once, with disableTransactions %s', async (disabled) => {
    const { db, database } = await openKysely('');
    const instances = [db, db, new Kysely({ dialect: new MorselDialect({ database }) })];
    const runs = await Promise.all(
      instances.map((one) => migratorOf(one, MIGRATIONS, { disableTransactions: disabled }).migrateToLatest()),
    );
    expect(runs.map(({ error, results }) => error ?? results.length).sort()).toEqual([0, 0, 2]);
  });
});

test('a confined connection serves as the database, and destroy closes only that', async () => {
  const owner = await openForTest({}, `${SHOP}; CREATE SCHEMA guest; CREATE TABLE guest.people (id INT, name TEXT)`);
  const db = new Kysely({ dialect: new MorselDialect({ database: owner.connect({ schema: 'guest' }) }) });
  await db.transaction().execute((tx) => addPerson(tx, 'Cy'));
  expect(await namesIn(db)).toEqual(['Cy']);
  expect(await db.introspection.getTables()).toMatchObject([{ schema: 'guest', name: 'people' }]);
  await db.destroy();
  expect(await arrays(owner, 'SELECT name FROM guest.people')).toEqual([['Cy']]);
});

test('a function opens the database at the first query, and destroy closes it', async () => {
  let database: Database | undefined;
  const db = new Kysely({ dialect: new MorselDialect({ database: async () => (database = await openForTest()) }) });
  expect(database).toBeUndefined();
  expect((await sql`SELECT ${41} + 1 AS n`.execute(db)).rows).toEqual([{ n: 42 }]);
  await db.destroy();
  await expect(database.rows('SELECT 1')).rejects.toMatchObject({ code: 'CLOSED' });
});

test.each([
  [undefined, 'needs the option database'],
  [{ db: {} }, 'Unknown option "db"'],
  [{ database: Promise.resolve() }, 'must be a database, a connection, or a function'],
  [{ database() {}, rows: { rowMode: 'array' } }, 'without rowMode'],
])('the options %o are refused', (options, message) => {
  expect(() => new MorselDialect(options)).toThrow(message);
});
