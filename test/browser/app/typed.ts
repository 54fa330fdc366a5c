import { type Database, MorselError, open } from 'morseldb';
import { attach, connector } from 'morseldb/mosaic';

const db: Database = await open({ threads: 1 });
export const [{ answer }] = await db.rows<{ answer: number }>('SELECT 42 AS answer');
export const rowCount: number = (await db.query('SELECT 1')).numRows;
export const bytes: Uint8Array = await connector(db).query({ type: 'arrow', sql: 'SELECT 1' });
export const follow: (coordinator: Parameters<typeof attach>[0], db: Database) => () => void = attach;
export const code: string = new MorselError('IO', '').code;
// @ts-expect-error: the types are really there
await open({ threads: 'two' });
