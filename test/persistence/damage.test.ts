import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { open } from '../../src/index.js';
import { CHANGES } from '../../src/persistence/changes-format.js';
import { Checksums } from '../../src/persistence/checksums.js';
import { decode, encode } from '../../src/persistence/codec.js';
import { encodeHeader, newestHeader, PAGE_BYTES } from '../../src/persistence/header.js';
import { arrays, engineOf } from '../support/database.js';
import { openOnDisk, SimulatedDisk } from '../support/simulated-disk.js';

// DAMAGE_ROUNDS sets the length of the fuzzing, which finds more on the checked kernels.

const helper = await open({ threads: 1 });
const checksums = new Checksums(engineOf(helper).heap);

async function fileAfter(sql, isKilled = false) {
  const disk = new SimulatedDisk();
  const db = await openOnDisk(disk);
  // The writes of one script would share their records.
  for (const statement of sql.split(';')) await db.exec(statement);
  const killed = disk.bytes.slice();
  await db.close();
  return isKilled ? killed : disk.bytes;
}

/** The rows of the query, or the error of opening or of running it. */
function outcomeOf(bytes, sql) {
  return open({ from: bytes, threads: 1, memoryLimit: 2 ** 26 })
    .then((db) => arrays(db, sql).finally(() => db.close()))
    .catch((error) => error);
}

const changed = (bytes, at, mask = 0x10) => bytes.with(at, bytes[at] ^ mask);
const headerOf = (bytes) => newestHeader(bytes, '', checksums).header;
const usedPlaces = (bytes) => [...bytes.keys()].filter((at) => bytes[at] || bytes[at + 1] || bytes[at - 1]);

const SMALL =
  "CREATE TABLE t (id INTEGER PRIMARY KEY, s VARCHAR); INSERT INTO t VALUES (1, 'one'); INSERT INTO t VALUES (2, NULL); DELETE FROM t WHERE id = 1; INSERT INTO t VALUES (3, 'three')";
const ROWS = [
  [2, null],
  [3, 'three'],
];

describe('by accident', () => {
  test('the checksum is xxHash64, however its input is cut', () => {
    const hex = (checksum) => BigInt.asUintN(64, checksum).toString(16);
    const hashOf = (text) => hex(checksums.of(Buffer.from(text)));
    // These are published with the algorithm's implementations.
    expect(['', 'a', 'Nobody inspects the spammish repetition'].map(hashOf)).toEqual([
      'ef46db3751d8e999',
      'd24ec4f1a98c6e5b',
      'fbcea83c8a378bf1',
    ]);
    const long = Uint8Array.from({ length: 100_003 }, (_, at) => at * at);
    const add = checksums.start();
    add(long.subarray(0, 40_000));
    expect(add(long.subarray(40_000))).toBe(checksums.of(long));
  });

  test('any changed byte of a closed file gives CORRUPT with its place, or the right answer', async () => {
    const bytes = await fileAfter(SMALL);
    const outcomes = new Set();
    for (const at of usedPlaces(bytes)) {
      const outcome = await outcomeOf(changed(bytes, at), 'FROM t ORDER BY id');
      if (outcome.code)
        expect(outcome, `byte ${at}`).toMatchObject({ code: 'CORRUPT', message: expect.stringMatching(/at byte \d+/) });
      else expect(outcome, `byte ${at}`).toEqual(ROWS);
      outcomes.add(outcome.message?.match(/damaged: (.*?),/)[1]);
    }
    expect(outcomes).toEqual(
      new Set([undefined, 'the manifest', 'column "id" of table "t"', 'column "s" of table "t"']),
    );
  });

  test('after a kill, only damage to the last record of the log passes for a torn write', async () => {
    const bytes = await fileAfter(SMALL, true);
    const { log } = headerOf(bytes);
    const outcomes = [];
    for (const at of usedPlaces(bytes).filter((place) => place >= log.position && place % 3 === 0)) {
      const outcome = await outcomeOf(changed(bytes, at), 'SELECT id FROM t ORDER BY id');
      const text = outcome.code ? outcome.message.match(/record \d of the log(?=, at byte)/)[0] : outcome.join();
      if (text !== '2,3' && text !== outcomes.at(-1)) outcomes.push(text);
    }
    expect(outcomes).toEqual([...[0, 1, 2].map((record) => `record ${record} of the log`), '2']);
  });

  test('a cut file gives CORRUPT, or the right answer if only free pages are gone', async () => {
    for (const bytes of [await fileAfter(SMALL), await fileAfter(SMALL, true)]) {
      const lengths = [
        1,
        8,
        12,
        71,
        72,
        4096,
        4167,
        4168,
        8192,
        ...usedPlaces(bytes).filter((at) => at % 29 === 1),
        bytes.length - 1,
      ];
      for (const length of lengths) {
        const disk = new SimulatedDisk(bytes.slice(0, length));
        const outcome = await openOnDisk(disk).then(
          (db) => arrays(db, 'FROM t ORDER BY id').finally(() => db.close()),
          (error) => error.code,
        );
        expect(['CORRUPT', ROWS], `${length} bytes`).toContainEqual(outcome);
        if (outcome === 'CORRUPT') expect(disk.counts).toMatchObject({ write: 0, resize: 0 });
      }
    }
  });

  test('a file of a newer format is refused, and left as it is', async () => {
    const disk = new SimulatedDisk((await fileAfter(SMALL)).with(8, 2).with(PAGE_BYTES + 8, 2));
    await expect(openOnDisk(disk)).rejects.toMatchObject({
      code: 'UNSUPPORTED',
      message: expect.stringContaining('newer format 2'),
    });
    expect(disk.counts).toMatchObject({ write: 0, resize: 0 });
  });

  test('a damaged column harms neither the other columns nor the dropping of its table', async () => {
    const bytes = await fileAfter(SMALL);
    const db = await openOnDisk(new SimulatedDisk(changed(bytes, Buffer.from(bytes).lastIndexOf('three'))));
    await expect(db.exec('FROM t')).rejects.toMatchObject({ code: 'CORRUPT' });
    await expect(db.save()).rejects.toMatchObject({ code: 'CORRUPT' });
    expect(await arrays(db, 'SELECT sum(id) FROM t')).toEqual([[5]]);
    await db.exec('DROP TABLE t');
    await db.close();
  });
});

/** The file with another manifest, whose checksum is right. */
function withManifest(bytes, manifest) {
  const position = Math.ceil(bytes.length / PAGE_BYTES) * PAGE_BYTES;
  const forged = new Uint8Array(position + manifest.length);
  const header = {
    ...headerOf(bytes),
    manifest: { position, length: manifest.length, checksum: checksums.of(manifest) },
  };
  forged.set(bytes);
  forged.set(manifest, position);
  for (const at of [0, PAGE_BYTES]) forged.set(encodeHeader(header, checksums), at);
  return forged;
}

const extentIn = (bytes, { position, length }) => bytes.subarray(position, position + length);

/** `mislead` may change the decoded manifest, and the `image` of any of the segments. All checksums are then put right. */
function forge(original, mislead) {
  const bytes = new Uint8Array(original);
  const changes = decode(CHANGES, extentIn(bytes, headerOf(bytes).manifest));
  const entries = changes.tables.flatMap(({ value }) => value.tablets.flat());
  const segments = entries.flatMap(({ rowset }) => rowset.segments);
  for (const segment of segments) segment.image = extentIn(bytes, segment.place);
  mislead({ changes, table: changes.tables[0].value, entry: entries[0], segments, ...segments[0] });
  for (const { place } of segments) place.checksum = checksums.of(extentIn(bytes, place));
  return withManifest(bytes, encode(CHANGES, changes));
}

describe('on purpose', () => {
  const column = (type, ...values) =>
    `CREATE TABLE t (a ${type}); INSERT INTO t VALUES ${values.map((value) => `(${value})`)}`;
  const NUMBERS = column('INTEGER PRIMARY KEY', 1, 2, 5);
  const CODED = column('VARCHAR', "'a'", "'a'", "'b'", "'a'");
  const set =
    (at, byte) =>
    ({ image }) =>
      image.set([byte], at);

  test.each([
    ['a value beyond its range', NUMBERS, set(2, 200)],
    ['a range that no value reaches', NUMBERS, ({ shape }) => (shape.high = 9n)],
    ['keys out of order', NUMBERS, ({ image }) => image.reverse()],
    ['a repeated key', NUMBERS, set(1, 0)],
    ['a width that is too small', NUMBERS, ({ shape }) => (shape.high = 2n ** 20n)],
    ['an encoding of another type', NUMBERS, ({ shape }) => (shape.encoding = 3)],
    ['more rows than the image has', NUMBERS, ({ entry }) => (entry.rowset.rowCount = 4000)],
    ['a column too few', NUMBERS, ({ entry }) => entry.rowset.segments.pop()],
    ['a deleted row beyond the last', NUMBERS, ({ entry }) => (entry.deleted = Uint8Array.of(0, 0, 0, 0, 8, 0, 0, 0))],
    ['an extent beyond the file', NUMBERS, ({ place }) => (place.position = 2 ** 40)],
    ['a key on a column that is not there', NUMBERS, ({ table }) => (table.schema.indexes[0].columns = [1])],
    ['more partitions than tablets', NUMBERS, ({ table }) => (table.schema.partitioning = { columns: [0], count: 2 })],
    [
      'a foreign key to nowhere',
      NUMBERS,
      ({ table }) => (table.schema.foreignKeys = [{ columns: [0], table: 99, referenced: ['a'] }]),
    ],
    [
      'a default that is no expression',
      NUMBERS,
      ({ table }) => (table.schema.columns[0].defaultText = '1; DROP TABLE t'),
    ],
    ['one table twice', NUMBERS, ({ changes }) => changes.tables.push({ ...changes.tables[0], key: '99' })],
    ['a code beyond the dictionary', CODED, set(1, 7)],
    ["NULL's code in a row that is not NULL", CODED, set(1, 2)],
    ['offsets that fall', column('VARCHAR', "'ab'", "'cd'"), set(4, 200)],
    ['an offset beyond the bytes', column('VARCHAR', "'ab'", "'cd'"), set(8, 200)],
    ['a text that is not UTF-8', column('VARCHAR', "'abcdefghijk'"), set(18, 0xf0)],
    ['JSON that does not end', column('JSON', `'["abcdefghi"]'`), set(19, 0x5c)],
    [
      'a label beyond its ENUM',
      column("ENUM('x', 'y')", "'y'"),
      ({ table }) => table.schema.columns[0].type.labels.pop(),
    ],
    [
      'an integer beyond its type',
      column('INTEGER', 300),
      ({ table }) => (table.schema.columns[0].type = { name: 'TINYINT' }),
    ],
    [
      'a list longer than its bytes',
      column('INTEGER[]', '[1]'),
      ({ table }) => (table.schema.columns[0].type = { name: 'LIST', element: { name: 'HUGEINT' } }),
    ],
    [
      'an array of another size',
      column('INTEGER[2]', '[1, 2]'),
      ({ table }) => (table.schema.columns[0].type = { ...table.schema.columns[0].type, size: 3 }),
    ],
    ["a field's text outside its struct", column('STRUCT(s VARCHAR)[]', "[{s: 'x'}]"), set(21, 200)],
  ])('%s is CORRUPT', async (_, setup, mislead) => {
    const bytes = await fileAfter(setup);
    const sql = setup === NUMBERS ? 'FROM t WHERE a > 0' : 'FROM t';
    expect(
      (
        await outcomeOf(
          forge(bytes, () => {}),
          sql,
        )
      ).length,
    ).toBeGreaterThan(0);
    expect(await outcomeOf(forge(bytes, mislead), sql)).toMatchObject({ code: 'CORRUPT' });
  });

  test('random changes under right checksums never make a kernel stray', async () => {
    const sample = readFileSync(new URL('format-1/closed.db', import.meta.url));
    const tables = 'numbers times texts nests shop.items many spread'.split(' ');
    const uses = (table) => [
      `SELECT COLUMNS(*)::VARCHAR FROM ${table} ORDER BY ALL`,
      `SELECT DISTINCT * FROM ${table}`,
      `SELECT count(*) FROM ${table} a NATURAL JOIN ${table} b`,
      `SELECT to_json(a) FROM ${table} a`,
      `INSERT INTO ${table} FROM ${table}`,
    ];
    let state = 1;
    const random = (below) => {
      state = (state * 48271) % 2147483647;
      return state % below;
    };
    const scramble = (bytes) => bytes.set([[0, 1, 127, 128, 255, random(256)][random(6)]], random(bytes.length));
    const codes = new Set();
    for (let round = 0; round < Number(process.env.DAMAGE_ROUNDS ?? 40); round++) {
      const manifest = new Uint8Array(extentIn(sample, headerOf(sample).manifest));
      scramble(manifest);
      const scrambleImages = ({ segments }) => [1, 2, 3].map(() => scramble(segments[random(segments.length)].image));
      const from = round % 2 ? withManifest(sample, manifest) : forge(sample, scrambleImages);
      const db = await open({ from, threads: 1, memoryLimit: 2 ** 26 }).catch((error) => void codes.add(error.code));
      for (const sql of db ? [...tables.flatMap(uses), 'CHECKPOINT'] : []) {
        const error = await db.query(sql).then(
          () => ({}),
          (failure) => failure,
        );
        expect(error.code, `round ${round}: ${sql}: ${error.message}`).not.toBe('INTERNAL');
        codes.add(error.code);
      }
      await db?.close();
    }
    expect(codes).toContain('CORRUPT');
    expect(codes).not.toContain('INTERNAL');
  });
});
