// The build for pages divides the kernels among its parts. It must answer as the source does, and runs in Node for that.
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { open } from '../../dist/browser/inline.js';
import { columnsOf, rowsOf } from '../support/answers.js';
import { openForTest } from '../support/database.js';
import { SCRIPTS, statementsOf } from '../support/scripts.js';

async function outcomeOf(db, { sql, isQuery }) {
  try {
    const rows = await rowsOf(db, sql);
    return isQuery ? { rows, columns: await columnsOf(db, sql) } : {};
  } catch ({ code, message }) {
    return { code, message };
  }
}

test.each(SCRIPTS)('%s', async (file) => {
  const [built, source] = await Promise.all([open(), openForTest()]);
  onTestFinished(() => built.close());
  for (const statement of statementsOf(file))
    expect(await outcomeOf(built, statement), statement.sql).toEqual(await outcomeOf(source, statement));
});

test('with all the kernels given, parts compile none', async () => {
  const wasm = new WebAssembly.Module(readFileSync(new URL('../../dist/kernels.wasm', import.meta.url)));
  const db = await open({ wasm, threads: 1 });
  onTestFinished(() => db.close());
  const compiling = vi.spyOn(WebAssembly, 'Module');
  onTestFinished(() => compiling.mockRestore());
  expect(await db.rows("SELECT regexp_matches('abc', 'b+') AS found, rank() OVER () AS place")).toEqual([
    { found: true, place: 1 },
  ]);
  expect(compiling).not.toHaveBeenCalled();
});
