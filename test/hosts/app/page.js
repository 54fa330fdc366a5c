import * as morseldb from './node_modules/morseldb/dist/browser/index.js';
import { script } from './script.js';

async function fileOf(name, create) {
  return (await navigator.storage.getDirectory()).getFileHandle(name, { create });
}

/** Files go in and out as base64. */
async function readOpfs(name) {
  return new Uint8Array(await (await (await fileOf(name, false)).getFile()).arrayBuffer()).toBase64();
}

async function writeOpfs(name, base64) {
  const stream = await (await fileOf(name, true)).createWritable();
  await stream.write(Uint8Array.fromBase64(base64));
  await stream.close();
}

Object.assign(globalThis, { morseldb, script, readOpfs, writeOpfs });
