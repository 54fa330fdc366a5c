import { expect, test } from 'vitest';
import { open } from '../../../src/index.js';
import { arrays, openForTest } from '../../support/database.js';
import { failure } from '../files/support.js';
import { type Behaviour, serve, status } from './server.js';

const FILES = { 'data/a.csv': 'n\n1\n', 'secret.csv': 'n\n2\n' };
const READ = 'FROM read_csv(?)';

const anyPath: Behaviour = () => ({ status: 200, headers: {}, body: Buffer.from('n\n1\n') });

function redirecting(targets: Record<string, string>): Behaviour {
  return ({ request: { url = '' }, reply }) => (url in targets ? status(302, { location: targets[url] }) : reply);
}

test('URLs in SQL are off by default, however they are reached', async () => {
  const server = await serve(FILES);
  const url = server.url('data/a.csv');
  const db = await openForTest({}, 'CREATE TABLE t (n INTEGER); CREATE MACRO m(path) AS TABLE FROM read_csv(path)');
  for (const sql of [
    `FROM '${url}'`,
    `FROM '${url.toUpperCase()}'`,
    `FROM read_parquet('${url.slice(0, 3)}' || '${url.slice(3)}')`,
    `COPY t FROM '${url}'`,
    `DESCRIBE FROM '${url}'`,
    `CREATE VIEW v AS FROM '${url}'`,
    `FROM m('${url}')`,
  ])
    await expect(db.exec(sql), sql).rejects.toMatchObject(failure('DENIED', 'option urls'));
  expect(server.requests).toEqual([]);
});

test.each(['data', 'data/', 'x/../d%61ta/'])('the prefix %s allows what lies in it, and nothing else', async (path) => {
  const [server, other] = [await serve({}, anyPath), await serve({}, anyPath)];
  const db = await openForTest({ urls: [new URL(server.url(path))] });
  const outside = [
    'secret.csv',
    'database/a.csv',
    'DATA/a.csv',
    'secret.csv?/data/',
    'data/../secret.csv',
    'data/%2e%2E/secret.csv',
    'data/.\t./secret.csv',
    'data\\..\\secret.csv',
    'data/..%2fsecret.csv',
    'data/..%5Csecret.csv',
    'data/%252e%252e/secret.csv',
    'data/..;/secret.csv',
    'data%2Fa.csv',
  ].map(server.url);
  const elsewhere = other.url('data/a.csv');
  const disguised = elsewhere.replace('//', `//${new URL(server.url('')).host}@`);
  for (const url of [...outside, elsewhere, disguised, server.url('data/a.csv').replace('http', 'https')])
    await expect(db.rows(READ, [url]), url).rejects.toMatchObject(failure('DENIED', 'does not allow'));
  await expect(db.rows('FROM read_csv([?, ?])', [server.url('data/a.csv'), elsewhere])).rejects.toMatchObject({
    code: 'DENIED',
  });
  expect([server.requests, other.requests]).toEqual([[], []]);
  const inside = ['data/a.csv', 'x/../data/a.csv', '%64ata/b/..c.csv', 'data/a%2Fb?to=../x'].map(server.url);
  for (const url of [...inside, inside[0].replace('http', 'HTTP')])
    expect(await arrays(db, READ, [url]), url).toEqual([[1]]);
});

test.each(['read_csv', 'read_parquet'])('%s checks each redirect before it follows it', async (reader) => {
  const other = await serve(FILES);
  const targets = { '/data/1': '2', '/data/2': '../secret.csv', '/data/3': other.url('data/a.csv'), '/data/4': '4' };
  const server = await serve(FILES, redirecting(targets));
  const db = await openForTest({ urls: [server.url('data/')] });
  const read = (path: string): Promise<unknown> => db.rows(`FROM ${reader}(?)`, [server.url(path)]);
  await expect(read('data/1')).rejects.toMatchObject(failure('DENIED', `redirects to ${server.url('secret.csv')}`));
  await expect(read('data/3')).rejects.toMatchObject(failure('DENIED', `redirects to ${other.url('data/a.csv')}`));
  expect(server.requests.map(({ path }) => path)).toEqual(['/data/1', '/data/2', '/data/3']);
  expect(other.requests).toEqual([]);
  await expect(read('data/4')).rejects.toMatchObject(failure('IO', 'more than 20 times'));
});

test('a redirect is followed to what is allowed, and anywhere for a registered URL', async () => {
  const other = await serve(FILES);
  const server = await serve({}, redirecting({ '/a': other.url('data/a.csv'), '/b': other.url('secret.csv') }));
  const db = await openForTest({ urls: [server.url(''), other.url('data/')] });
  expect(await arrays(db, READ, [server.url('a')])).toEqual([[1]]);
  db.register('b.csv', new URL(server.url('b')));
  expect(await arrays(db, "FROM 'b.csv'")).toEqual([[2]]);
});

test('a registered URL is fetched only when it is read, matches globs, and shows only its name', async () => {
  const server = await serve(FILES);
  const db = await openForTest({ files: false });
  const url = new URL(server.url('data/a.csv'));
  db.register('p/1.csv', url);
  url.pathname = 'none';
  db.register('lost.csv', url);
  db.register('p/2.csv', new URL('data:text/csv,n%0A5'));
  expect(server.requests).toEqual([]);
  expect(await arrays(db, "FROM 'p/*.csv'")).toEqual([[1], [5]]);
  const message = 'Cannot read "lost.csv": the server answered 404 Not Found';
  await expect(db.rows("FROM 'lost.csv'")).rejects.toMatchObject({ code: 'IO', message });
  expect(() => db.register('x', new URL(import.meta.url))).toThrow('takes no file: URL');
});

test('a password in a URL is neither sent nor shown', async () => {
  const server = await serve(FILES);
  const db = await openForTest({ urls: true });
  const error = await db.rows(READ, [server.url('secret.csv').replace('//', '//ann:hush@')]).catch((e) => e);
  expect([error.code, error.message.includes('hush'), server.requests]).toEqual(['IO', false, []]);
});

test('a prefix must be a plain http or https URL', async () => {
  const url = (await serve({})).url('');
  for (const urls of [url, ['/data/'], [`${url}?a`], [url.replace('//', '//ann@')], [url.replace('http', 'ftp')], [1]])
    await expect(open({ urls } as never)).rejects.toMatchObject(failure('BINDER', 'The option urls must be'));
});
