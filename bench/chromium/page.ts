// Runs in the page, which is not isolated: both engines have its one thread.

import * as blocking from '@duckdb/duckdb-wasm/blocking';
import { open } from 'morseldb';

export interface Outcome {
  readonly time: number;
  /** The answer, in Arrow's IPC format. */
  readonly bytes: number[];
}

export interface BenchPage {
  /** The script reads the files of the page's input by their names. */
  load(script: string): Promise<void>;
  /** An outcome for morseldb, and one for DuckDB-Wasm. */
  run(sql: string): Promise<Outcome[]>;
}

const WARM_PASSES = 3;

// The package's types describe only its build for Node.
const { BROWSER_RUNTIME } = blocking as unknown as { BROWSER_RUNTIME: blocking.DuckDBRuntime };

const morsel = await open();
const bundle = { mainModule: '/duckdb.wasm', mainWorker: '' };
const duck = await blocking.createDuckDB({ mvp: bundle, eh: bundle }, new blocking.VoidLogger(), BROWSER_RUNTIME);
await duck.instantiate(() => {});
const connection = duck.connect();
connection.query('SET autoinstall_known_extensions = false; SET autoload_known_extensions = false');

async function measure(answer: Uint8Array, pass: () => unknown): Promise<Outcome> {
  await pass();
  let time = Infinity;
  for (let done = 0; done < WARM_PASSES; done++) {
    const start = performance.now();
    await pass();
    time = Math.min(time, performance.now() - start);
  }
  return { time, bytes: Array.from(answer) };
}

const bench: BenchPage = {
  async load(script) {
    for (const file of Array.from(document.querySelector('input')?.files ?? [])) {
      morsel.register(file.name, file);
      duck.registerFileBuffer(file.name, new Uint8Array(await file.arrayBuffer()));
    }
    await morsel.exec(script);
    connection.query(script);
    duck.dropFiles();
  },
  run: async (sql) => [
    await measure(await morsel.ipc(sql), () => morsel.query(sql)),
    await measure(
      connection.useUnsafe((bindings, id) => bindings.runQuery(id, sql)),
      () => connection.query(sql),
    ),
  ],
};
Object.assign(globalThis, { bench });
