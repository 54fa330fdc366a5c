import { Kysely, sql } from 'kysely';
import { Migrator } from 'kysely/migration';
import { open } from 'morseldb';
import { MorselDialect } from 'morseldb/kysely';

const database = await open();
const db = new Kysely({ dialect: new MorselDialect({ database }) });
const up = ({ schema }) => schema.createTable('t').addColumn('n', 'bigint').execute();
const provider = { getMigrations: async () => ({ first: { up } }) };
const { results } = await new Migrator({ db, provider }).migrateToLatest();

// It would keep the writers' turn for hours, so the next write shows that it has been stopped.
const endless = sql`INSERT INTO t SELECT max(range) FROM range(1000000000000000)`;
const options = { signal: AbortSignal.timeout(50), inflightQueryAbortStrategy: 'cancel query' };
const stopped = await endless.execute(db, options).catch(({ name }) => name);
await db.transaction().execute((tx) => tx.insertInto('t').values({ n: 1 }).execute());

const rows = await Array.fromAsync(db.selectFrom('t').selectAll().stream());
console.log(JSON.stringify({ migration: results[0].status, stopped, rows }));
await db.destroy();
