import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { open } from '../../dist/index.js';
import { ISOLATION, POLICY, serve } from '../browser/support.js';
import { browserOf, launch, openTab } from './browsers.js';
import { emptyFolder, project } from './support.js';

const SETUP = 'CREATE TABLE t (id INTEGER PRIMARY KEY, note VARCHAR)';
const fill = (from, to) => `INSERT INTO t SELECT range, md5(range::VARCHAR) FROM range(${from}, ${to})`;
const SUMMARY = 'SELECT count(*), max(id) + 1, count(*) FILTER (note = md5(id::VARCHAR)) FROM t';
/** What SUMMARY gives when the rows from 0 up to this are there, and no others. */
const filledTo = (count) => [[count, count, count]];

/** A tab, whose calls go to one database. Each gives `{ code, message }` in place of an error. */
async function visitor(browser, url, path) {
  const tab = await openTab(browser, url);
  const call = (work, ...args) =>
    tab.evaluate(
      `(async () => (${work})(...${JSON.stringify(args)}))().catch(({ code, message }) => ({ code, message }))`,
    );
  const opening = async (options) => {
    globalThis.db = await morseldb.open(options);
    return 'open';
  };
  return {
    tab,
    call,
    open: (options) => call(opening, { path, threads: 2, ...options }),
    rows: (sql) => call((sql) => db.rows(sql, [], { rowMode: 'array' }), sql),
    close: () => call(() => db.close()),
  };
}

describe.each([
  ['Chromium', 'isolated', ISOLATION],
  ['Chromium', 'ordinary', {}],
  ['Firefox', 'isolated', ISOLATION],
  ['Firefox', 'ordinary', {}],
])('in %s, on an %s page', (name, _, isolation) => {
  /** A site, and a first tab that owns a file with 1,000 rows. */
  async function start(browser = browserOf(name)) {
    const headers = { ...isolation, ...POLICY };
    const { url } = await serve(project, headers);
    const path = `${crypto.randomUUID()}.db`;
    const newTab = () => visitor(browser, url, path);
    const first = await newTab();
    expect(await first.open()).toBe('open');
    expect(await first.rows(`${SETUP}; ${fill(0, 1000)}`)).toEqual([]);
    return { first, newTab, headers, url, path };
  }

  test('commits survive reloads, also in the middle of writing', async () => {
    const { first } = await start();
    await first.rows(fill(1000, 100_000));
    let count = 100_000;
    for (let round = 0; round < 3; round++) {
      await first.call((next) => {
        const write = async () => {
          await db.exec(`INSERT INTO t SELECT range, md5(range::VARCHAR) FROM range(?, ?)`, [next, next + 10]);
          next += 10;
          sessionStorage.resolved = next;
          return write();
        };
        return new Promise((resolve, reject) => {
          write().catch(reject);
          const before = next;
          setInterval(() => next > before + 200 && resolve(), 1);
        });
      }, count);
      await first.tab.reload();
      const resolved = Number(await first.call(() => sessionStorage.resolved));
      expect(resolved).toBeGreaterThan(count);
      expect(await first.open()).toBe('open');
      const summary = await first.rows(SUMMARY);
      // The commit that was under way is whole or absent.
      expect([filledTo(resolved), filledTo(resolved + 10)]).toContainEqual(summary);
      [[count]] = summary;
    }
  });

  test('commits survive a closed tab, and its open transaction does not', async () => {
    const { first, newTab } = await start();
    await first.call(async () => {
      globalThis.tx = await db.begin();
      await tx.exec('DELETE FROM t');
    });
    const second = await newTab();
    await first.tab.close();
    expect(await second.open({ wait: true })).toBe('open');
    expect(await second.rows(SUMMARY)).toEqual(filledTo(1000));
  });

  test('a page that was left holds no lock', async () => {
    const { first, url } = await start();
    await first.tab.goto(`${url}page.html?next`);
    expect(await first.open()).toBe('open');
    expect(await first.rows(SUMMARY)).toEqual(filledTo(1000));
  });

  test('a second owner gets LOCKED, or with wait its turn', async () => {
    const { first, newTab, path } = await start();
    const second = await newTab();
    for (const options of [{}, { readOnly: true }, { path: `/./${path}` }])
      expect(await second.open(options)).toMatchObject({ code: 'LOCKED' });
    expect(await first.call((path) => morseldb.open(path), path)).toMatchObject({ code: 'LOCKED' });
    const impatient = (path) => morseldb.open({ path, wait: AbortSignal.timeout(100) }).catch(({ name }) => name);
    expect(await second.call(impatient, path)).toBe('TimeoutError');

    const waiting = second.open({ wait: true });
    expect(await first.rows(fill(1000, 2000))).toEqual([]);
    await first.close();
    expect(await waiting).toBe('open');
    expect(await second.rows(SUMMARY)).toEqual(filledTo(2000));
    expect(await first.open()).toMatchObject({ code: 'LOCKED' });
  });

  test('readers share a file, and keep a writer out', async () => {
    const { first, newTab, path } = await start();
    await first.close();
    for (const reader of [first, await newTab()]) {
      expect(await reader.open({ readOnly: true })).toBe('open');
      expect(await reader.rows(SUMMARY)).toEqual(filledTo(1000));
      expect(await reader.rows('DELETE FROM t')).toMatchObject({ code: 'DENIED' });
    }
    expect(await first.call((path) => morseldb.open(path), path)).toMatchObject({ code: 'LOCKED' });
    expect(await first.open({ path: 'none.db', readOnly: true })).toMatchObject({ code: 'IO' });
  });

  test('a file goes to Node and comes back', async () => {
    const { first, path } = await start();
    await first.rows(fill(1000, 20_000));
    // Without close, some commits are only in the log.
    await first.rows(fill(20_000, 20_005));
    await first.tab.reload();
    const file = join(emptyFolder(), path);
    writeFileSync(file, await first.call((path) => readOpfs(path), path), 'base64');
    const db = await open(file);
    expect(await db.rows(SUMMARY, [], { rowMode: 'array' })).toEqual(filledTo(20_005));
    await db.exec(fill(20_005, 30_000));
    await db.close();

    await first.call((bytes) => writeOpfs('back.db', bytes), readFileSync(file, 'base64'));
    expect(await first.open({ path: 'back.db' })).toBe('open');
    expect(await first.rows(`${fill(30_000, 30_001)}; ${SUMMARY}`)).toEqual(filledTo(30_001));
  });

  test('what Node saved opens from a URL, and what a page saved opens in Node', async () => {
    const { first, url, path } = await start();
    const saved = await first.call(async () => (await db.save()).toBase64());
    const copy = await open({ from: Buffer.from(saved, 'base64') });
    await copy.exec(fill(1000, 50_000));
    writeFileSync(join(project, path), await copy.save());
    await copy.close();
    expect(await first.open({ path: undefined, from: url + path })).toBe('open');
    expect(await first.rows(SUMMARY)).toEqual(filledTo(50_000));
  });

  test('a file that is no database is refused, untouched and unlocked', async () => {
    const { first } = await start();
    const text = btoa('id,note\n'.repeat(5000));
    await first.call((bytes) => writeOpfs('notes.csv', bytes), text);
    for (let attempt = 0; attempt < 2; attempt++)
      expect(await first.open({ path: 'notes.csv' })).toMatchObject({ message: expect.stringContaining('not a') });
    expect(await first.call(() => readOpfs('notes.csv'))).toBe(text);
  });

  test.each([false, true])("no commit resolves once the site's data is cleared (made again: %s)", async (isRemade) => {
    const { first, newTab, headers, path } = await start();
    const second = await newTab();
    headers['Clear-Site-Data'] = '"storage"';
    await second.call(() => fetch('page.html?clear').then(({ status }) => status));
    delete headers['Clear-Site-Data'];
    await expect
      .poll(() => second.call((path) => readOpfs(path).catch(({ name }) => name), path))
      .toBe('NotFoundError');
    if (isRemade) await second.call((path) => writeOpfs(path, ''), path);
    expect(await first.rows(fill(1000, 1001))).toMatchObject({ code: 'IO' });
    await first.close();
    expect(await first.open()).toBe('open');
    expect(await first.rows('SHOW TABLES')).toEqual([]);
  });

  test('a page without OPFS, or without workers, gets an error', async () => {
    const { newTab, headers } = await start();
    const lacking = await newTab();
    await lacking.call(() => delete StorageManager.prototype.getDirectory);
    expect(await lacking.open({ path: 'a.db' })).toEqual({ code: 'IO', message: expect.stringContaining('no OPFS') });
    headers['Content-Security-Policy'] += "; worker-src 'none'";
    const strict = await visitor(browserOf(name), (await serve(project, headers)).url, 'b.db');
    expect(await strict.open()).toEqual({ code: 'IO', message: expect.stringContaining('worker') });
  });

  test('at the quota a commit fails, earlier ones stand, and reads go on', async () => {
    const QUOTA_KB = 8192;
    const browser =
      name === 'Firefox' ? await launch(name, { 'dom.quotaManager.temporaryStorage.fixedLimit': QUOTA_KB }) : undefined;
    onTestFinished(() => browser?.close());
    const { first, url } = await start(browser);
    if (!browser) {
      const session = await first.tab.createCDPSession();
      await session.send('Storage.overrideQuotaForOrigin', { origin: new URL(url).origin, quotaSize: QUOTA_KB * 1024 });
    }
    expect(await first.rows(fill(1000, 500_000))).toMatchObject({ code: 'IO' });
    expect(await first.rows(SUMMARY)).toEqual(filledTo(1000));
    expect(await first.rows(`${fill(1000, 1010)}; CHECKPOINT`)).toEqual([]);
    await first.tab.reload();
    expect(await first.open()).toBe('open');
    expect(await first.rows(SUMMARY)).toEqual(filledTo(1010));
  });
});

test("Firefox's private mode gives an error", async () => {
  const browser = await launch('Firefox', { 'browser.privatebrowsing.autostart': true });
  onTestFinished(() => browser.close());
  const user = await visitor(browser, (await serve(project)).url, 'private.db');
  expect(await user.open()).toEqual({ code: 'IO', message: expect.stringContaining('OPFS') });
});
