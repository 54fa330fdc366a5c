// The part that keeps a database in a file. It loads on first use.

export { openStore } from './open-store.js';
export { saveDatabase } from './save.js';
