// The entry for a server that is bundled. It reads no file of the package, since a bundler leaves those behind.
import assets from 'morseldb:inlined-assets';
import { openDatabase } from './api/open.js';
import { nodePlatform } from './platform/node.js';

export { MorselError } from './types/errors.js';

export const open = openDatabase.bind(undefined, nodePlatform(assets));
