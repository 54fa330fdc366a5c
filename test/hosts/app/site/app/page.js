import { open } from 'morseldb';
// The test writes this file from docs/react.md.
import Tally from './tally.js';

export default async function Page() {
  const db = await open();
  const [{ answer }] = await db.rows('SELECT 6 * 7 AS answer');
  await db.close();
  return (
    <main>
      <h1>{answer}</h1>
      <Tally />
    </main>
  );
}
