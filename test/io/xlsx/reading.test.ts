import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { ownTable } from '../../support/answers.js';
import { arrays, openForTest } from '../../support/database.js';

const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** A number with the format of a date. */
const day = (serial) => ({ xml: ` s="1"><v>${serial}</v>` });

function cellXml(value) {
  if (typeof value === 'string') return ` t="inlineStr"><is><t>${value}</t></is>`;
  return value.xml ?? (typeof value === 'boolean' ? ` t="b"><v>${Number(value)}</v>` : `><v>${value}</v>`);
}

function sheetXml(rows) {
  const cells = (row, number) =>
    row.map((value, at) =>
      value === null ? '' : `<c r="${value.place ?? String.fromCharCode(65 + at) + number}"${cellXml(value)}</c>`,
    );
  return `<worksheet><sheetData>${rows.map((row, at) => `<row r="${at + 1}">${cells(row, at + 1).join('')}</row>`).join('')}</sheetData></worksheet>`;
}

function workbook(sheets, properties = '') {
  const each = (write) => Object.keys(sheets).map(write).join('');
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${RELATIONS}"><workbookPr ${properties}/><sheets>${each((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${each((_, at) => `<Relationship Id="r${at}" Type="${RELATIONS}/worksheet" Target="worksheets/${at}.xml"/>`)}</Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    ...Object.fromEntries(Object.values(sheets).map((rows, at) => [`xl/worksheets/${at}.xml`, sheetXml(rows)])),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

const REPORT = workbook({
  Sales: [
    [],
    [null, 'Sales, by item'],
    [],
    [null, 'item', 'cost', 'sold', 'seen', 'opens', 'paid', 'zip'],
    [null, '12" pipe, bent', 1.234, day(45_293), day(45_293.5486111111), day(0.395833333333333), true, '00420'],
    [null, 'jam', 2, day(45_376), day(45_376), day(0.5), { xml: ' t="e"><v>#N/A</v>' }, '10115'],
    [null, 'Total', { xml: '><f>SUM(C5:C6)</f><v>3.234</v>' }],
  ],
  'Two words': [['n'], [7], [8]],
});

async function openWith(bytes) {
  const db = await openForTest();
  db.register('t.xlsx', bytes);
  return db;
}

test('a sheet gives its table, without the title and the total', async () => {
  const db = await openWith(REPORT);
  expect(await ownTable(db, "'t.xlsx'")).toEqual({
    columns: [
      'item VARCHAR',
      'cost DOUBLE',
      'sold DATE',
      'seen TIMESTAMP',
      'opens TIME',
      'paid BOOLEAN',
      'zip VARCHAR',
    ],
    rows: [
      ['12" pipe, bent', '1.234', '2024-01-02', '2024-01-02 13:10:00', '09:30:00', 'true', '00420'],
      ['jam', '2.0', '2024-03-25', '2024-03-25 00:00:00', '12:00:00', null, '10115'],
    ],
  });
  expect(await arrays(db, "SELECT line FROM read_xlsx('t.xlsx', rejects = true) ORDER BY 1")).toEqual([[2], [7]]);
});

test('a sheet is chosen by name or number, and a part of it by range', async () => {
  const db = await openWith(REPORT);
  await db.exec("CREATE TABLE t (n INTEGER); COPY t FROM 't.xlsx' (SHEET 'Two words')");
  for (const source of ['t', "read_xlsx('t.xlsx', sheet = 'Two words')", "read_xlsx('t.xlsx', sheet = 2)"])
    expect(await db.rows(`FROM ${source}`)).toEqual([{ n: 7 }, { n: 8 }]);
  expect(await db.rows("FROM read_xlsx('t.xlsx', range = 'C4:C5')")).toEqual([{ cost: 1.234 }]);
});

test('a cover sheet is passed over, and numbers that were typed as text are read beside others', async () => {
  const db = await openWith(
    workbook({
      About: [['Exported on a Monday']],
      Empty: [],
      Data: [
        ['a', 'b'],
        ['1.234,5', 1.234],
      ],
    }),
  );
  expect(await db.rows("FROM 't.xlsx'")).toEqual([{ a: 1234.5, b: 1.234 }]);
});

test.each(['1', 'true'])('dates count from 1904 where the workbook says %s to that', async (flag) => {
  const db = await openWith(workbook({ a: [['d'], [day(43_831)]] }, `date1904="${flag}"`));
  expect((await ownTable(db, "'t.xlsx'")).rows).toEqual([['2024-01-02']]);
});

test.each([
  [REPORT, "FROM read_xlsx('t.xlsx', sheet = 'Costs')", 'BINDER', /no sheet "Costs". It has "Sales", "Two words"/],
  [REPORT, "FROM read_xlsx('t.xlsx', range = 'all')", 'BINDER', /range/],
  [REPORT, "COPY (SELECT 1) TO 'out.xlsx'", 'UNSUPPORTED', /CSV/],
  [REPORT.subarray(0, 500), "FROM 't.xlsx'", 'IO', /t.xlsx: cannot be read as xlsx/],
  [Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0), "FROM 't.xlsx'", 'UNSUPPORTED', /password/],
  [workbook({ a: [[{ place: 'XFD1048576', xml: '><v>1</v>' }]] }), "FROM 't.xlsx'", 'LIMIT', /cells/],
])('a fault is named: %#', async (bytes, sql, code, message) => {
  await expect((await openWith(bytes)).exec(sql)).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});
