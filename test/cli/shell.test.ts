import { readFileSync, statSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runShell } from '../../src/cli/shell.js';
import { asOneLine, isComplete } from '../../src/cli/typed-sql.js';
import { openForTest } from '../support/database.js';
import { folderWith } from '../support/files.js';

const [UP, CTRL_C, CTRL_D] = ['\x1b[A', '\x03', '\x04'];

/** A shell on streams that pass for a terminal. */
function startShell(db) {
  const [stdin, stdout, stderr] = [0, 1, 2].map(() => new PassThrough());
  const seen = { stdout: '', stderr: '' };
  stderr.isTTY = true;
  for (const [name, stream] of Object.entries({ stdin, stdout, stderr })) {
    vi.spyOn(process, name, 'get').mockReturnValue(Object.assign(stream, { fd: 1 }));
    if (name in seen) stream.on('data', (piece) => (seen[name] += piece));
  }
  onTestFinished(() => vi.restoreAllMocks());
  const ended = runShell(db, { format: 'csv', escapesFormulas: true });
  /** Waits for what the keys should bring on the screen. */
  const type = async (keys, awaited = /morseldb> \S*$/) => {
    seen.stderr = '';
    stdin.write(keys);
    await expect.poll(() => seen.stderr, { interval: 2, timeout: 20_000 }).toMatch(awaited);
  };
  return { seen, ended, type };
}

test('a session with statements of several lines, an error, Ctrl-C and a history that outlives it', async () => {
  const path = `${folderWith()}/history`;
  vi.stubEnv('MORSELDB_HISTORY', path).stubEnv('TERM', 'xterm');
  onTestFinished(() => vi.unstubAllEnvs());
  const db = await openForTest();
  const first = startShell(db);
  await first.type('');
  await first.type('SELEC 1;\r', /SYNTAX.*morseldb> /s);
  await first.type('SELECT sum(range % 2) FROM range(1_000_000_000_000);\rSELECT 0;\r', /\d\.\d s/);
  await first.type(CTRL_C, /Cancelled.*morseldb> /s);
  await first.type(`SELECT dropped\rhalf${CTRL_C}`, /\^C.*morseldb> /s);
  await first.type("SELECT ';'\r  AS a;\r", /a;.*morseldb> /s);
  await first.type(`${UP}\r`, /a;.*morseldb> /s);
  await first.type(CTRL_D, /\n/);
  await first.ended;
  expect(first.seen.stdout).toBe('a\n";"\na\n";"\n');
  expect(readFileSync(path, 'utf8')).not.toContain('dropped');
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600);

  const second = startShell(db);
  await second.type('');
  await second.type('.format json\r');
  await second.type(`${UP}${UP}\r.quit\r`, /quit/);
  await second.ended;
  expect(second.seen.stdout).toBe('[\n{"a":";"}\n]\n');
});

test.each([
  ['SELECT 1; -- done', true],
  ['-- only a comment', true],
  ['SELECT 1 -- ;', false],
  ["SELECT 'a;", false],
  ['SELECT 1; /* ;', false],
  ['SELECT 1; SELECT', false],
  ['SELECT `;', true],
  ['BEGIN; SELECT CASE WHEN a THEN 1 END;', false],
  ['begin; DELETE FROM t; commit;', true],
])('%j is complete: %s', (sql, expected) => {
  expect(isComplete(sql)).toBe(expected);
});

test('lines are joined for the history only if they mean the same', () => {
  expect(asOneLine(['SELECT 1', '  + 2;'])).toBe('SELECT 1 + 2;');
  expect(asOneLine(['SELECT 1 -- one', '+ 2;'])).toBeUndefined();
  expect(asOneLine(["SELECT 'a", "b';"])).toBeUndefined();
});
