import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src/index.js';
import { arrays, openForTest } from '../support/database.js';

// Real files, real locks and real processes. KILLS sets the length of the loop.

const root = fileURLToPath(new URL('../..', import.meta.url));

function newPath() {
  const folder = mkdtempSync(join(tmpdir(), 'morseldb-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'shop.db');
}

async function made(sql = 'CREATE TABLE t AS SELECT 1 AS a') {
  const path = newPath();
  const db = await open(path);
  await db.exec(sql);
  await db.close();
  return path;
}

function startOwner(path, code) {
  const script = `import { open } from 'morseldb'; const db = await open({ path: process.argv[1], threads: 1 }); ${code}`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script, path], {
    cwd: root,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

test('a database is one file, and is there again after it has been closed', async () => {
  const path = await made();
  expect(readdirSync(dirname(path))).toEqual(['shop.db']);
  expect(await arrays(await openForTest({ path }), 'FROM t')).toEqual([[1]]);
});

test('a loop of kills loses no commit that had resolved, and keeps none in part', async () => {
  const path = await made(
    'CREATE TABLE t (id INTEGER PRIMARY KEY, pad VARCHAR); CREATE TABLE sums (n INTEGER); INSERT INTO sums VALUES (0); CREATE TABLE bulk (h VARCHAR)',
  );
  // Each transaction adds a row and counts it. Now and then one also replaces enough rows to cause a checkpoint.
  const writer = `
    const write = async () => {
      for (;;) {
        const id = await db.transaction(async (tx) => {
          const [{ n }] = await tx.rows('UPDATE sums SET n = n + 1 RETURNING n');
          await tx.exec('INSERT INTO t VALUES (?, repeat(?, 200))', [n, 'x']);
          if (n % 17 === 0) await tx.exec('DELETE FROM bulk; INSERT INTO bulk SELECT md5(i::VARCHAR) FROM range(3000) r(i)');
          return n;
        });
        console.log(id);
      }
    };
    await Promise.all([write(), write(), write()]);`;
  for (let round = 0; round < Number(process.env.KILLS ?? 4); round++) {
    const child = startOwner(path, writer);
    const closed = once(child, 'close');
    let [resolved, seen] = [0, 0];
    for await (const line of createInterface(child.stdout)) {
      resolved = Math.max(resolved, Number(line));
      if (++seen === 20 + ((round * 7) % 23)) child.kill('SIGKILL');
    }
    expect(await closed).toEqual([null, 'SIGKILL']);
    // Every other round leaves the log as it is, for the next owner to recover from.
    const db = await open({ path, threads: 1, readOnly: round % 2 === 0 });
    const [[count, last, n, bulk]] = await arrays(
      db,
      'SELECT count(*), max(id), (FROM sums), (SELECT count(DISTINCT h) FROM bulk) FROM t',
    );
    await db.close();
    expect(n).toBeGreaterThanOrEqual(resolved);
    expect([count, last, bulk]).toEqual([n, n, 3000]);
  }
});

test('a second owner gets LOCKED under any name of the file, and gets its turn when the first is killed', async () => {
  const path = await made();
  const child = startOwner(path, "console.log('open'); setInterval(() => {}, 1000)");
  await once(child.stdout, 'data');
  // A stopped owner is still alive.
  child.kill('SIGSTOP');
  symlinkSync(path, `${path}.link`);
  for (const options of [path, `${path}.link`, { path, readOnly: true }])
    await expect(open(options)).rejects.toMatchObject({ code: 'LOCKED' });
  await expect(open({ path, wait: AbortSignal.timeout(150) })).rejects.toMatchObject({ name: 'TimeoutError' });
  const waiting = openForTest({ path, wait: true });
  child.kill('SIGKILL');
  expect(await arrays(await waiting, 'FROM t')).toEqual([[1]]);
});

test('one process cannot own a file twice, nor lose its lock by reading or replacing the file', async () => {
  const path = await made();
  const db = await open(path);
  readFileSync(path);
  await expect(db.exec('COPY t TO ? (FORMAT csv)', [path])).rejects.toThrow(/file of an open database/);
  await expect(open(path)).rejects.toMatchObject({ code: 'LOCKED' });
  const waiting = openForTest({ path, wait: true });
  await db.exec('INSERT INTO t VALUES (2)');
  await db.close();
  expect(await arrays(await waiting, 'FROM t')).toEqual([[1], [2]]);
});

test('readers share a file, change no byte of it, and keep a writer out', async () => {
  const path = await made('CREATE TABLE t AS SELECT 1 AS a; CREATE SEQUENCE s');
  const bytes = readFileSync(path);
  const readers = [await open({ path, readOnly: true }), await open({ path, readOnly: true })];
  const [db] = readers;
  await expect(open(path)).rejects.toMatchObject({ code: 'LOCKED' });
  const writes = [
    'INSERT INTO t VALUES (2)',
    'DROP TABLE t',
    'CREATE VIEW v AS FROM t',
    'CHECKPOINT',
    "SELECT nextval('s')",
  ];
  for (const client of [db, db.connect()])
    for (const sql of writes) await expect(client.exec(sql), sql).rejects.toMatchObject({ code: 'DENIED' });
  await expect(db.insert('t', [{ a: 2 }])).rejects.toMatchObject({ code: 'DENIED' });
  expect(await arrays(db, 'CREATE TEMP TABLE u AS FROM t; FROM u')).toEqual([[1]]);
  await Promise.all(readers.map((reader) => reader.close()));
  expect(readFileSync(path)).toEqual(bytes);
});

test('what is no database is refused and left as it was, and its lock is free again', async () => {
  const path = newPath();
  await expect(open({ path, readOnly: true })).rejects.toMatchObject({ code: 'IO' });
  expect(existsSync(path)).toBe(false);
  for (const content of ['a,b\n1,2\n', `SQLite format 3\0${'\0'.repeat(9000)}`, '\0'.repeat(100)]) {
    writeFileSync(path, content);
    await expect(open(path)).rejects.toMatchObject({
      code: 'CORRUPT',
      message: `"${path}" is not a database of morseldb`,
    });
    expect(readFileSync(path, 'latin1')).toBe(content);
  }
  for (const other of [dirname(path), join(path, 'below', 'x.db')])
    await expect(open(other)).rejects.toMatchObject({ code: 'IO' });
});

test.each([
  [{ path: 'a.db', from: new Uint8Array(9) }, /not both/],
  [{ durability: 'full' }, /need a path/],
  [{ from: 'a.db' }, /must be a URL/],
  [{ path: 'a.db', durability: 'none' }, /'full' or 'relaxed'/],
  ['', /path of a file/],
])('open(%j) is refused', (options, message) => expect(open(options)).rejects.toThrow(message));

test('a file that the host will not let grow rejects the commit, and stays whole', async () => {
  const path = await made();
  const code = `import { open } from 'morseldb'; const db = await open({ path: process.argv[1], threads: 1 });
    const { code } = await db.exec('INSERT INTO t SELECT hash(i) % 1e9 FROM range(2000000) r(i)').catch((error) => error);
    await db.exec('INSERT INTO t VALUES (2)');
    console.log(code);`;
  const command = ['-c', 'ulimit -f 2000; exec "$0" "$@"', process.execPath, '--input-type=module', '-e', code, path];
  expect(spawnSync('sh', command, { cwd: root, encoding: 'utf8' })).toMatchObject({ stdout: 'IO\n', status: 0 });
  expect(await arrays(await openForTest({ path }), 'FROM t')).toEqual([[1], [2]]);
});

test('the command keeps its database in the file that --db names', () => {
  const path = newPath();
  const run = (sql) =>
    spawnSync(process.execPath, ['dist/cli.js', '--db', path, '--format', 'csv', sql], { cwd: root, encoding: 'utf8' });
  expect(run('CREATE TABLE t AS SELECT 42 AS a').status).toBe(0);
  expect(run('FROM t').stdout).toBe('a\n42\n');
});
