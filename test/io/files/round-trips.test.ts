import { readFileSync } from 'node:fs';
import { tableFromIPC } from 'apache-arrow';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { openOracle } from '../../support/oracle.js';
import { checkProperty } from '../../support/property.js';
import { digits, signed, text } from '../random-tables.js';

const RUNS = Number(process.env.FILE_RUNS ?? 12);

const pad = (number) => String(number).padStart(2, '0');
const instant = fc
  .tuple(fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true }), fc.nat(99))
  .map(([date, more]) => `${date.toISOString().slice(0, -1).replace('T', ' ')}${pad(more)}7`);
const interval = (field, unit) =>
  fc.tuple(field, field, field).map(([months, days, time]) => `${months} months ${days} days ${time} ${unit}`);
const floating = (numbers) => fc.oneof(numbers.map(String), fc.constantFrom('-0.0', '0', 'nan', 'inf', '-inf'));
const awkward = fc.constantFrom('a,b', '"', 'say "x"', 'a\nb', '\r', ' ', '\\', 'null', '=1', '\u0085');

/** Each type, with values as text that casts to it. */
const anyColumn = fc.oneof(
  fc.constantFrom(
    ['BOOLEAN', fc.boolean()],
    ['TINYINT', signed(8)],
    ['SMALLINT', signed(16)],
    ['INTEGER', signed(32)],
    ['BIGINT', signed(64)],
    ['FLOAT', floating(fc.float({ min: -(2 ** 127), max: 2 ** 127 }))],
    ['DOUBLE', floating(fc.double())],
    ['VARCHAR', fc.oneof(text, awkward)],
    ['BLOB', fc.uint8Array().map((bytes) => Buffer.from(bytes).toString('hex').replace(/../g, '\\x$&'))],
    ['DATE', instant.map((value) => value.slice(0, 10))],
    ['TIME', instant.map((value) => value.slice(11))],
    ['TIMESTAMP', instant],
    ['TIMESTAMPTZ', instant],
    ['INTERVAL', interval(fc.nat(9999), 'milliseconds')],
    ['INTERVAL', interval(fc.integer({ min: -9999, max: 9999 }), 'microseconds')],
  ),
  fc
    .integer({ min: 1, max: 38 })
    .chain((p) => fc.nat(p).map((s) => [`DECIMAL(${p},${s})`, digits(p).map((value) => `${value}e-${s}`)])),
);

const anyTable = fc.array(anyColumn, { minLength: 1, maxLength: 12, size: 'max' }).chain((columns) =>
  fc.record({
    types: fc.constant(columns.map(([type]) => type)),
    rows: fc.array(fc.tuple(...columns.map(([, values]) => fc.option(values.map(String)))), { maxLength: 30 }),
    // Repeats bring dictionaries, and several chunks.
    repeats: fc.constantFrom(1, 1, 20),
  }),
);

/** `check` gets the database with the table `t`, a folder, the types, and a query of any table's values as text. */
async function forRandomTables(check) {
  const db = await openForTest({}, 'SET chunk_rows = 50');
  const folder = folderWith();
  const property = fc.asyncProperty(anyTable, async ({ types, rows, repeats }) => {
    const names = types.map((_, position) => `c${position}`);
    await db.exec(`CREATE OR REPLACE TABLE t (${types.map((type, position) => `c${position} ${type}`)})`);
    const repeated = Array(repeats).fill(rows).flat();
    await db.insert('t', Object.fromEntries(names.map((name, at) => [name, repeated.map((row) => row[at])])));
    const asText = (from) => `SELECT ${names.map((name) => `${name}::VARCHAR`)} FROM ${from}`;
    await check({ db, folder, types, asText, expected: await arrays(db, asText('t')) });
  });
  await checkProperty(property, RUNS);
}

test.each([
  ['t.parquet', '(ROW_GROUP_SIZE 100)'],
  ['t.parquet.gz', '(COMPRESSION uncompressed)'],
  ['t.arrow', ''],
  ['t.arrows.gz', ''],
])('every type and value survives %s', (name, options) =>
  forRandomTables(async ({ db, folder, asText, expected }) => {
    const file = `'${folder}/${name}'`;
    expect(await db.exec(`COPY t TO ${file} ${options}`)).toEqual({ changes: expected.length });
    expect(await arrays(db, `DESCRIBE FROM ${file}`)).toEqual(await arrays(db, 'DESCRIBE FROM t'));
    expect(await arrays(db, asText(file))).toEqual(expected);
    if (name === 't.arrow') expect(tableFromIPC(readFileSync(`${folder}/${name}`)).numRows).toBe(expected.length);
  }),
);

test('DuckDB reads our Parquet, and we read what it writes from that with each codec', async () => {
  const oracle = await openOracle();
  const options = ['snappy', 'gzip', 'zstd', 'lz4_raw'].flatMap((codec) =>
    ['v1', 'v2'].map((version) => `COMPRESSION ${codec}, PARQUET_VERSION ${version}`),
  );
  let run = 0;
  await forRandomTables(async ({ db, folder, asText, expected }) => {
    const [ours, theirs] = ['ours', 'theirs'].map((name) => `'${folder}/${name}${run}.parquet'`);
    await db.exec(`COPY t TO ${ours}`);
    await oracle.run(`COPY (FROM ${ours}) TO ${theirs} (${options[run++ % options.length]})`);
    expect(await arrays(db, asText(theirs))).toEqual(expected);
  });
});

test('CSV is what csv-parse reads, and loads again', () =>
  forRandomTables(async ({ db, folder, asText, expected }) => {
    await db.exec(
      `COPY t TO '${folder}/t.csv' (NULL '\\N'); COPY t TO '${folder}/plain.csv' (NULL '\\N', ESCAPE_FORMULAS false)`,
    );
    const cast = (value, { quoting }) => (value === '\\N' && !quoting ? null : value);
    expect(parse(readFileSync(`${folder}/plain.csv`), { cast, record_delimiter: '\n' }).slice(1)).toEqual(expected);
    await db.exec(`DELETE FROM t; COPY t FROM '${folder}/t.csv' (HEADER, NULL '\\N', DELIM ',')`);
    expect(await arrays(db, asText('t'))).toEqual(expected);
  }));

test('JSON is what JSON.parse reads, and loads again', () =>
  forRandomTables(async ({ db, folder, types, asText, expected }) => {
    await db.exec(`COPY t TO '${folder}/t.json' (ARRAY); COPY t TO '${folder}/t.jsonl'`);
    const [array, lines] = ['json', 'jsonl'].map((extension) => readFileSync(`${folder}/t.${extension}`, 'utf8'));
    const isBare = (value, at) => /^(BOOL|\w*INT$|INTEGER|FLOAT|DOUBLE|DEC)/.test(types[at]) && !/[nf]$/.test(value);
    const objects = expected.map((row) =>
      Object.fromEntries(
        row.map((value, at) => [
          `c${at}`,
          isBare(value, at) ? JSON.parse(value?.replace(/^(-?)\./, '$10.') ?? 'null') : value,
        ]),
      ),
    );
    expect(JSON.parse(array)).toEqual(objects);
    expect(JSON.parse(`[${lines.trimEnd().split('\n')}]`)).toEqual(objects);
    expect(lines).not.toMatch(/(?!\n)\p{Cc}/u);
    for (const extension of ['json', 'jsonl']) {
      await db.exec(`DELETE FROM t; COPY t FROM '${folder}/t.${extension}'`);
      expect(await arrays(db, asText('t'))).toEqual(expected);
    }
  }));
