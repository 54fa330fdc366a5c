import { expect, test } from 'vitest';
import { ownTable } from '../../support/answers.js';
import { arrays, openForTest } from '../../support/database.js';

async function openWith(content, name = 't.json') {
  const db = await openForTest();
  db.register(name, Buffer.from(content));
  return db;
}

const ROWS = '[{"n":1,"s":"]}\\""},\n{"n":2,"s":"é"}]';

test.each([
  `{"data":${ROWS}}`,
  `\ufeff {\n "count": 2, "next": null,\n "results": ${ROWS},\n "errors": []\n}\n`,
  `{"status":"ok","totalResults":2,"articles":${ROWS}}`,
  `{"responseHeader":{"tags":["a"]},"response":{"numFound":2,"docs":${ROWS}}}`,
  `{"units":"lin","order_by":"date","offset":0,"limit":9,"observations":${ROWS}}`,
  `{"data":{"users":${ROWS}},"included":[{"n":9}]}`,
])('the rows of %j are those of its array', async (content) => {
  const db = await openWith(content);
  const rows = [
    [1, ']}"'],
    [2, 'é'],
  ];
  await db.exec("CREATE TABLE t (n INTEGER, s VARCHAR); COPY t FROM 't.json'");
  expect([await arrays(db, "FROM 't.json'"), await arrays(db, 'FROM t')]).toEqual([rows, rows]);
});

test.each([
  [`{"id":7,"items":${ROWS}}`, '', 1],
  [`{"city":"Rome","stops":${ROWS}}`, '', 1],
  [`{"nodes":${ROWS},"links":${ROWS}}`, '', 1],
  ['{"data":[1,2,3]}', '', 1],
  [`{"data":${ROWS}}\n{"data":[]}\n{"data":[]}`, '', 3],
  [`{"data":${ROWS}}`, ", format = 'unstructured'", 1],
  [`{"data":${ROWS}}`, ", columns = {data: 'JSON'}", 1],
  ['{"data":[],"total":0}', '', 0],
])('%j%s has %i rows', async (content, options, count) => {
  expect(await arrays(await openWith(content), `SELECT count(*) FROM read_json('t.json'${options})`)).toEqual([
    [count],
  ]);
});

test('the array may be longer than any row may be, and a fault in it has its line', async () => {
  const row = `{"n":1,"s":"${'x'.repeat(1000)}"},\n`;
  const db = await openWith(`{"data":[\n${row.repeat(17_000)}{"n":1}],"count":17001}`);
  expect(await arrays(db, "SELECT sum(n) FROM 't.json'")).toEqual([[17_001]]);
  db.register('t.json', Buffer.from('{\n"data":[\n{"n":1},\n{"n" 2}]}'));
  await expect(db.rows("FROM 't.json'")).rejects.toMatchObject({ code: 'IO', line: 4 });
});

test('a feature of GeoJSON gives its properties and its geometry', async () => {
  const point = '"geometry":{"type":"Point","coordinates":[1,2]}';
  const features = `{"type":"Feature","id":"a","properties":{"id":1,"type":"well"},${point}},
    {"geometry":null,"properties":null,"type":"Feature"}, {"properties":{},${point}}`;
  const db = await openWith(`{"features":[${features}],"name":"x","type":"FeatureCollection"}`, 't.geojson');
  expect((await ownTable(db, "'t.geojson'")).columns.map((column) => column.split(' ')[0])).toEqual([
    'feature_id',
    'id',
    'type',
    'geometry',
  ]);
  expect(await arrays(db, "SELECT feature_id, id, type, geometry.coordinates[2] FROM 't.geojson'")).toEqual([
    ['a', 1, 'well', 2],
    [null, null, null, null],
    [null, null, null, 2],
  ]);
});

test('ignore_errors leaves out broken lines and values that do not convert, and rejects lists them', async () => {
  const db = await openWith(
    '{"n":1}\n{"n":\n[INFO] started\n{"n":"x"}\n{"n":2,"l":["y"]}\n{"n":3,"l":[4]}\n{"n":5',
    't.jsonl',
  );
  const source = (option) => `read_json('t.jsonl', columns = {n: 'INTEGER', l: 'INTEGER[]'}, ${option} = true)`;
  expect(await arrays(db, `SELECT n FROM ${source('ignore_errors')}`)).toEqual([[1], [3]]);
  expect(await arrays(db, `SELECT line, text FROM ${source('rejects')} ORDER BY line`)).toEqual([
    [2, '{"n":'],
    [3, '[INFO] started'],
    [4, '{"n":"x"}'],
    [5, '{"n":2,"l":["y"]}'],
    [7, '{"n":5'],
  ]);
});
