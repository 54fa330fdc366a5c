import { type Generated, Kysely } from 'kysely';
import { type Database, MorselError, open, type Reader } from 'morseldb';
import { open as openInlined } from 'morseldb/inline';
import { MorselDialect } from 'morseldb/kysely';
import { attach, connector, type MosaicCoordinator } from 'morseldb/mosaic';

await using db: Database = await open({ threads: 1 });
export const [{ answer }] = await db.rows<{ answer: number }>('SELECT 42 AS answer');
export const rowCount: number = (await db.query('SELECT 1')).numRows;
export const readers: Reader[] = [db, db.snapshot(), await db.begin(), await openInlined()];
export const bytes: Uint8Array = await connector(db).query({ type: 'arrow', sql: 'SELECT 1' });
export const follow: (coordinator: MosaicCoordinator, db: Database) => () => void = attach;
export const code: string = new MorselError('IO', '').code;

const kysely = new Kysely<{ trips: { id: Generated<number> } }>({ dialect: new MorselDialect({ database: db }) });
export const trips: { id: number }[] = await kysely.selectFrom('trips').selectAll().execute();

// @ts-expect-error: the types are really there
await open({ threads: 'two' });
// @ts-expect-error: and so are Arrow's
(await db.query('SELECT 1')).rowCount;
// @ts-expect-error: what is internal does not show
db.runner;
