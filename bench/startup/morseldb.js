import { open } from 'morseldb';

const db = await open();
console.log(JSON.stringify(await db.rows(process.argv[2])));
