// Files as people save them. Each case has the file, and then the table: its columns, and a line for each row.

import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ownTable } from '../../support/answers.js';
import { arrays, openForTest } from '../../support/database.js';
import { open, piecesOf, readCsv, rowsOf } from './read-csv.js';

async function shown(content, options?) {
  const { columns, rows } = await readCsv(content, options);
  return [columns.join(', '), ...rows.map((row) => row.map((value) => value ?? 'NULL').join('|'))];
}

function check(cases) {
  test.each(cases.map(([content, ...table]) => [content, table]))('%j', async (content, table) => {
    expect(await shown(content)).toEqual(table);
    expect(await shown(piecesOf(content, 5))).toEqual(table);
  });
}

/** One column of values, beside another. */
const column = (values, delimiter = ',') =>
  `v${delimiter}k\n${values.map((value) => `"${value}"${delimiter}x\n`).join('')}`;

function checkValues(cases) {
  test.each(cases)('%j is %s', async (values, type, expected = values, delimiter = undefined) => {
    const { columns, rows } = await readCsv(column(values, delimiter));
    expect([columns[0], rows.map(([value]) => value)]).toEqual([`v ${type}`, expected]);
  });
}

describe('numbers', () => {
  // biome-ignore format: a table
  checkValues([
    [['1,250.50', '98.25'], 'DOUBLE', ['1250.5', '98.25']],
    [['1,250', '980', '-12,000'], 'BIGINT', ['1250', '980', '-12000']],
    [['1.250', '980'], 'DOUBLE', ['1.25', '980.0']],
    [['1.250', '1.000.000'], 'BIGINT', ['1250', '1000000']],
    [['1.250,50', '98,25', '12,-'], 'DOUBLE', ['1250.5', '98.25', '12.0'], ';'],
    [['1 250,5', '2\u00a0000', '3\u202f000\u202f000'], 'DOUBLE', ['1250.5', '2000.0', '3000000.0']],
    [["1'250.50", '2’000'], 'DOUBLE', ['1250.5', '2000.0']],
    [['12,34,567', '1,000'], 'BIGINT', ['1234567', '1000']],
    [['9,007,199,254,740,993'], 'BIGINT', ['9007199254740993']],
    [['2,50', '3,75'], 'DOUBLE', ['2.5', '3.75'], '\t'],
    [['12,5', '3,75'], 'DOUBLE', ['12.5', '3.75']],
    [['$1,250.50', '($98.25)', '$(1.00)', '-$2', '$-3', ' $ -   ', '4'], 'DOUBLE', ['1250.5', '-98.25', '-1.0', '-2.0', '-3.0', '0.0', '4.0']],
    [['1.234,50 €', '-3,00\u00a0€'], 'DOUBLE', ['1234.5', '-3.0'], ';'],
    [['R$ 5,00', 'R$ 1.000,00'], 'DOUBLE', ['5.0', '1000.0'], ';'],
    [['CHF 12', '3 CHF'], 'BIGINT', ['12', '3']],
    [['¥1,200', '¥80'], 'BIGINT', ['1200', '80']],
    [['\u22125', '7.5-', '(3)'], 'DOUBLE', ['-5.0', '-7.5', '-3.0']],
    [['+1.5', '2'], 'DOUBLE', ['1.5', '2.0']],
    [['+5', '-3', '+1,200'], 'BIGINT', ['5', '-3', '1200']],
    [['+900,00', '+1.100,50'], 'DOUBLE', ['900.0', '1100.5'], ';'],
    [['１，２００', '￥８０', '５－'], 'BIGINT', ['1200', '80', '-5']],
    [['12,500', '7,250', '980'], 'BIGINT', ['12500', '7250', '980'], ';'],
    [['12.500 €', '980 €'], 'BIGINT', ['12500', '980']],
    [['12.3%', '-7 %'], 'DOUBLE', ['0.123', '-0.07']],
    [['NA', '450', 'n/a', '#N/A', '-', '..', 'NULL', '#DIV/0!', 'None', '\\N'], 'BIGINT', [null, '450', ...Array(8).fill(null)]],
    [['true', 'NA'], 'BOOLEAN', ['true', null]],
    ...[
      ['NA', 'ZA'], ['NA', 'NA'], ['007', 'NA'], ['$5', '€5'], ['1,2', '3,10', '4'], ['1,23,4'], ['0,123,456'], ['1,5', '2.5'],
      ['(1)', '(2)'], ['192.168.100.200', '10.100.200.255'], ['612 345 678'], ['rs123'], ['- 5'], ['(5'], ['5 kg'], ['1-2'],
      ['+49', '+1'], ['+49 301 234'], ['+01', '-05'], ['００７'],
    ].map((values) => [values, 'VARCHAR']),
  ]);

  check([['a;b\n1,5;12.500\n2,5;999\n', 'a DOUBLE, b BIGINT', '1.5|12500', '2.5|999']]);

  test('a spelling that comes after many plain rows is read too, also into a table', async () => {
    const db = await openForTest({}, 'CREATE TABLE t (v DECIMAL(9, 2), k VARCHAR)');
    db.register('t.csv', Buffer.from(column([...Array(70_000).fill('1'), 'NA', '$1,000.50'])));
    await db.exec("COPY t FROM 't.csv'");
    for (const source of ['t', "'t.csv'"])
      expect(await arrays(db, `SELECT sum(v)::DOUBLE, count(v) FROM ${source}`)).toEqual([[71_000.5, 70_001]]);
  });
});

describe('dates', () => {
  // biome-ignore format: a table
  checkValues([
    [['2 Feb 2024', '02-FEB-24', '02Feb2024', 'February 2nd, 2024', 'Fri, Feb. 2 2024', '2024-Feb-02', '2. Februar 2024', '2 de febrero de 2024', '2 févr. 2024', '2024-02-02'], 'DATE', Array(10).fill('2024-02-02')],
    [['Sept 2023', 'Mrz 2024', 'NA'], 'DATE', ['2023-09-01', '2024-03-01', null]],
    [['Jan 5, 2024 at 1:30 PM', 'Fri Jan  5 13:30:00 2024'], 'TIMESTAMP', Array(2).fill('2024-01-05 13:30:00')],
    [['10/Oct/2000:13:55:36 -0700', 'Tue Oct 10 20:55:36 +0000 2000', 'Tue, 10 Oct 2000 20:55:36 GMT'], 'TIMESTAMP WITH TIME ZONE', Array(3).fill('2000-10-10 20:55:36+00')],
    [['9/28/17', '10/1/99'], 'DATE', ['2017-09-28', '1999-10-01']],
    [['28.09.17'], 'DATE', ['2017-09-28']],
    [['99-12-31'], 'DATE', ['1999-12-31']],
    [['25. 3. 2024'], 'DATE', ['2024-03-25']],
    [['2024. 3. 5.'], 'DATE', ['2024-03-05']],
    [['2024/03/25 1:30:00 PM GMT+1', '2024-03-25 18:00 UTC+5:30', '2024-03-25 7:30 AM -05:00'], 'TIMESTAMP WITH TIME ZONE', Array(3).fill('2024-03-25 12:30:00+00')],
    [['2024年3月5日'], 'DATE', ['2024-03-05']],
    [['3/25/2024, 1:30:00 PM'], 'TIMESTAMP', ['2024-03-25 13:30:00']],
    [['2022-10-30T02:30:00+02:00', '2022-10-30T02:10:00Z'], 'TIMESTAMP WITH TIME ZONE', ['2022-10-30 00:30:00+00', '2022-10-30 02:10:00+00']],
    [['2022-10-30T02:30:00.123456789Z'], 'TIMESTAMP_NS', ['2022-10-30 02:30:00.123456789']],
    [['01/01/1990', '01/04/1990', '01/07/1990', '01/10/1990', '01/01/1991'], 'DATE', ['1990-01-01', '1990-04-01', '1990-07-01', '1990-10-01', '1991-01-01']],
    [['1/1/90', '4/1/90', '7/1/90', '10/1/90', '1/1/91'], 'DATE', ['1990-01-01', '1990-04-01', '1990-07-01', '1990-10-01', '1991-01-01']],
    ...[
      ['1.2.10'], ['3-1-12'], ['May'], ['May 12'], ['30 Feb 2024'], ['Room 5 May 2020'], ['2 Feb 2024 or so'],
      ['2024-03-25 10:00:00+01', '2024-03-25 10:00:00'], ['1500-01-01 00:00:00.000000001'], ['2024-03-25 10:00:00 Nowhere'],
    ].map((values) => [values, 'VARCHAR']),
  ]);

  test('a column in doubt is an error only for a query that reads it', async () => {
    const input = await open('d,n\n01/02/24,1\n');
    expect(await rowsOf(input, { columns: [1] })).toEqual([['1']]);
    await expect(rowsOf(input)).rejects.toThrow(/day-first or month-first.*dateformat = '%d\/%m\/%y'/);
  });

  test('the other files of a glob settle dates, decimal marks and the type of NA', async () => {
    const db = await openForTest();
    db.register('1.csv', Buffer.from('d;v;n\n01/02/2024;1.500;NA\n'));
    db.register('2.csv', Buffer.from('d;v;n\n25/02/2024;2,5;3\n'));
    expect(await ownTable(db, "'?.csv'")).toEqual({
      columns: ['d DATE', 'v DOUBLE', 'n BIGINT'],
      rows: [
        ['2024-02-01', '1500.0', null],
        ['2024-02-25', '2.5', '3'],
      ],
    });
  });
});

describe('headers', () => {
  const AB = ['a VARCHAR, b BIGINT', 'x|1', 'y|2'];
  // biome-ignore format: a table
  check([
    ['district,2022\nnorth,-3.5\nsouth,12\n', 'district VARCHAR, 2022 DOUBLE', 'north|-3.5', 'south|12.0'],
    [',2021,2020\nx,5,6\n', 'column0 VARCHAR, 2021 BIGINT, 2020 BIGINT', 'x|5|6'],
    ['0,1,2\n0.5,1.5,7\n2.5,1.5,0.1\n', '0 DOUBLE, 1 DOUBLE, 2 DOUBLE', '0.5|1.5|7.0', '2.5|1.5|0.1'],
    ['q,1,2,3,4\nx,5,1,9,0\ny,2,2,7,1\n', 'q VARCHAR, 1 BIGINT, 2 BIGINT, 3 BIGINT, 4 BIGINT', 'x|5|1|9|0', 'y|2|2|7|1'],
    ['Up,2009\nCars,2006\n', 'column0 VARCHAR, column1 BIGINT', 'Up|2009', 'Cars|2006'],
    ['07 Mar 2021,Wages,£900.00\n09 Mar 2021,Rent,£4.20\n', 'column0 DATE, column1 VARCHAR, column2 DOUBLE', '2021-03-07|Wages|900.0', '2021-03-09|Rent|4.2'],
    ['plant,,\nfern,green,shade\n', 'plant VARCHAR, column1 VARCHAR, column2 VARCHAR', 'fern|green|shade'],
    [',name\n0,x\n1,y\n', 'column0 BIGINT, name VARCHAR', '0|x', '1|y'],
    ['"high","low"\n"mon",7,2\n"tue",9,3\n', 'column0 VARCHAR, high BIGINT, low BIGINT', 'mon|7|2', 'tue|9|3'],
    ['s1\ts2\nA\t7\t2\nB\t9\t3\n', 'column0 VARCHAR, s1 BIGINT, s2 BIGINT', 'A|7|2', 'B|9|3'],
    ['a,b\nx,1,\ny,2,late\n', 'a VARCHAR, b BIGINT, column2 VARCHAR', 'x|1|NULL', 'y|2|late'],
    ['# station 12, hourly\n# unit: mm\na,b\nx,1\n# gap\ny,2\n', ...AB],
    [`${'# said, "so\n#\n'.repeat(40)}\na,b\nx,1\ny,2\n`, ...AB],
    ['// made by; us\na\tb\nx\t1\ny\t2\n', ...AB],
    ['##version 4\n#a,b\nx,1\ny,2\n', '#a VARCHAR, b BIGINT', 'x|1', 'y|2'],
    ['# by us, today\na,b\nx,z\n', 'a VARCHAR, b VARCHAR', 'x|z'],
    ['#f00,1\n#0f0,2\nblue,3\n', 'column0 VARCHAR, column1 BIGINT', '#f00|1', '#0f0|2', 'blue|3'],
    ['Account,Savings\nOwner,Ann\n\na,b\nx,1\ny,2\n', ...AB],
    ['Sales, by item, 2024\na,b\nx,1\ny,2\n', ...AB],
    ['a,b\n,[kg]\nx,1\ny,2\n', ...AB],
    ['name,,town\nx,1,y\n', 'name VARCHAR, column1 BIGINT, town VARCHAR', 'x|1|y'],
    ['plant name,,\nfern,green,shade\n', 'plant name VARCHAR, column1 VARCHAR, column2 VARCHAR', 'fern|green|shade'],
    ['size,10,20\nx,1,5\n', 'size VARCHAR, 10 BIGINT, 20 BIGINT', 'x|1|5'],
    ['ann@x.org,Ann\nbob@y.org,Bob\n', 'column0 VARCHAR, column1 VARCHAR', 'ann@x.org|Ann', 'bob@y.org|Bob'],
    ['; made\n; by us, today\na,b\nx,1\ny,2\n', ...AB],
    ['-- dump\n-1,2\n3,4\n', 'column0 BIGINT, column1 BIGINT', '-1|2', '3|4'],
    ['Our bank\n\na;b\nx;1;\ny;2;\n', ...AB],
    ['k,lat,lon\n,north,east\nx,1,2\n', 'k VARCHAR, lat BIGINT, lon BIGINT', 'x|1|2'],
    ['a,b\nx,1\na,b\ny,2\n', ...AB],
    ['"id","7","3"\n"x",1,2\n', 'id VARCHAR, 7 BIGINT, 3 BIGINT', 'x|1|2'],
    ['"a" "b"\n"x" 1\n"y" 2\n', ...AB],
    [',,,\n,Budget,,\n,a,b,\n,x,1,\n,y,2,\n', ...AB],
    ['| a | b |\n|---|--:|\n| x | 1 |\n| y | 2 |\n', ...AB],
    ['trips,\nMexico City,by air\nOslo,by sea\n', 'trips VARCHAR, column1 VARCHAR', 'Mexico City|by air', 'Oslo|by sea'],
    ['Places,\ncity,land\nRome,Italy\n', 'city VARCHAR, land VARCHAR', 'Rome|Italy'],
    ['Census\n;men;women\n;count;count\nx;1;2\n', 'column0 VARCHAR, men BIGINT, women BIGINT', 'x|1|2'],
    ['Bank;Ours\nOwner;Ann\nFrom;March\nBalance;5,00;EUR\n\na;b;c;d\nx;1;2;3\n', 'a VARCHAR, b BIGINT, c BIGINT, d BIGINT', 'x|1|2|3'],
    [',a,b\nx,no,no\ny,1,2\n', 'column0 VARCHAR, a VARCHAR, b VARCHAR', 'x|no|no', 'y|1|2'],
    ['a,b\nx, y\nz, w\n', 'a VARCHAR, b VARCHAR', 'x| y', 'z| w'],
    ['a,b\nx,1\na,b,c\ny,2,3\na,b,c,d\nz,4,5,w\n', 'a VARCHAR, b BIGINT, c BIGINT, d VARCHAR', 'x|1|NULL|NULL', 'y|2|3|NULL', 'z|4|5|w'],
  ]);

  test('a header may gain a column after many rows', async () => {
    const { columns, rows } = await readCsv(`a,b\n${'x,1\n'.repeat(30_000)}a,b,c\n${'y,2,3\n'.repeat(200)}`);
    expect([columns.length, rows.length, rows[29_999], rows[30_000]]).toEqual([
      3,
      30_200,
      ['x', '1', null],
      ['y', '2', '3'],
    ]);
  });

  test('a column without a name stays if any file of a glob fills it', async () => {
    const db = await openForTest();
    for (const [name, content] of Object.entries({
      a1: 'n,m,\n1,2,\n',
      a2: 'n,m\n3,4\n',
      b1: 'n,m,\n1,2,\n',
      b2: 'n,m,\n3,4,x\n',
    }))
      db.register(`${name}.csv`, Buffer.from(content));
    expect((await ownTable(db, "'a?.csv'")).columns).toEqual(['n BIGINT', 'm BIGINT']);
    expect((await arrays(db, "SELECT column2 FROM 'b?.csv'")).flat()).toEqual([null, 'x']);
  });
});

describe('totals and notes', () => {
  const ROWS = 'item,cost\ntea,2\njam,3\n';
  /** Spreadsheets write a byte-order mark, and `COPY ... TO` never does. */
  const SAVED = `\ufeff${ROWS}`;
  const TABLE = ['item VARCHAR, cost BIGINT', 'tea|2', 'jam|3'];
  // biome-ignore format: a table
  check([
    ...['Total 5', '\nGRAND TOTAL:,5\n\n', 'Total,5\n\nSource: a, b, c\n', '\nSource: the shop,\n', '\nPrices are in euros\n* estimated\n', '(2 rows)\n',
      '______\nTeas\nJams\n'].map((footer) => [ROWS + footer, ...TABLE]),
    ...['Total,5\n', 'Summe,5\n', '合計,5\n', 'Итого,5\n', 'All,5\n', 'Total,5\nAverage,2.5\n', 'Source: the shop,\n'].map((footer) => [SAVED + footer, ...TABLE]),
    ['Our shop,\nitem,cost\nTotal,5\ntea,2\njam,3\n', ...TABLE],
    ['"item","cost"\n"tea",2\n"jam",3\n"Total",5\n', ...TABLE],
    ['\ufeffid,cost,rate\n1,33.3,2\n2,66.6,4\nTotal,100.0,3\n', 'id BIGINT, cost DOUBLE, rate BIGINT', '1|33.3|2', '2|66.6|4'],
    ['day;cost\n25.03.2024;1.000,50 €\n26.03.2024;2,00 €\nGesamt;1.002,50 €\n', 'day DATE, cost DOUBLE', '2024-03-25|1000.5', '2024-03-26|2.0'],
    ['\ufeffk,n\na,1\nb,2\nA Total,3\nc,4\nd,5\nB Total,9\nGrand Total,12\n', 'k VARCHAR, n BIGINT', 'a|1', 'b|2', 'c|4', 'd|5'],
    ['\ufeffcost,item\n2,tea\n3,jam\n5,Total\n', 'cost BIGINT, item VARCHAR', '2|tea', '3|jam'],
    [`${SAVED}ham,7\n,12\n`, ...TABLE, 'ham|7'],
    ['page,views\n/,"1,250"\n/docs,801\n,"2,051"\n', 'page VARCHAR, views BIGINT', '/|1250', '/docs|801'],
    ['day;sum\n25.03.2024;1,50\nKontostand;9,00\n', 'day DATE, sum DOUBLE', '2024-03-25|1.5'],
    ['year,n\n2021,5\nSource: us,\n', 'year BIGINT, n BIGINT', '2021|5'],
    [`${SAVED},5\n`, ...TABLE, 'NULL|5'],
    [`${SAVED}ham,7\n,13\n`, ...TABLE, 'ham|7', 'NULL|13'],
    [`${SAVED}All Saints,5\n`, ...TABLE, 'All Saints|5'],
    [`${ROWS}Total,4\n`, ...TABLE, 'Total|4'],
    [`${ROWS}Total,5\nham,7\n`, ...TABLE, 'Total|5', 'ham|7'],
    [`${ROWS}Total,\n`, ...TABLE, 'Total|NULL'],
    [`${ROWS}ham on rye,\n`, ...TABLE, 'ham on rye|NULL'],
    ['rank,firm,n\n1,Shell,9\n2,BP,7\n3,Total,4\n', 'rank BIGINT, firm VARCHAR, n BIGINT', '1|Shell|9', '2|BP|7', '3|Total|4'],
  ]);

  test('a total is found after many rows, and COPY asks before it leaves one out', async () => {
    const db = await openForTest({}, 'CREATE TABLE t (item VARCHAR, cost INTEGER)');
    db.register('t.csv', Buffer.from(`\ufeffitem,cost\n${'tea,2\n'.repeat(90_000)}Total,180000\n`));
    expect(await arrays(db, "SELECT count(*), sum(cost) FROM 't.csv'")).toEqual([[90_000, 180_000]]);
    await expect(db.exec("COPY t FROM 't.csv'")).rejects.toThrow(/line 90002.*total.*ignore_errors.*null_padding/);
    expect((await db.exec("COPY t FROM 't.csv' (ignore_errors)")).changes).toBe(90_000);
    expect((await db.exec("COPY t FROM 't.csv' (null_padding)")).changes).toBe(90_001);
  });

  test('COPY finds a total at the end of a stream too, and takes a row that is only named so', async () => {
    const db = await openForTest({}, 'CREATE TABLE t (item VARCHAR, cost INTEGER)');
    for (const total of [5, 4]) db.register(`${total}.csv.gz`, gzipSync(`${ROWS}Total,${total}\n`));
    await expect(db.exec("COPY t FROM '5.csv.gz'")).rejects.toThrow(/line 4.*total/);
    await db.exec("COPY t FROM '5.csv.gz' (ignore_errors); COPY t FROM '4.csv.gz'");
    expect(await arrays(db, 'SELECT count(*), sum(cost) FROM t')).toEqual([[5, 14]]);
  });
});

describe('quotes', () => {
  // biome-ignore format: a table
  check([
    ['id,said\n1,"a \\"b\\", c"\n2,"d\\\\"\n', 'id BIGINT, said VARCHAR', '1|a "b", c', '2|d\\'],
    ['id,path\n1,"C:\\"\n2,"a""b"\n', 'id BIGINT, path VARCHAR', '1|C:\\', '2|a"b'],
    ['id\tname\n1\t"Weird Al" Yankovic\n2\t"open\n', 'id BIGINT, name VARCHAR', '1|"Weird Al" Yankovic', '2|"open'],
    ['name\tn\n"open\t1\nb\t2\n12"\t3\n', 'name VARCHAR, n BIGINT', '"open|1', 'b|2', '12"|3'],
    ['id\tname\n1\t"two\nlines"\n\n2\t"b"\n', 'id BIGINT, name VARCHAR', '1|two\nlines', '2|b'],
    ['id\tname\n1\t"two\nlines"\n', 'id BIGINT, name VARCHAR', '1|two\nlines'],
  ]);

  test('the first backslash may come late', async () => {
    const { rows } = await readCsv(`id,said\n${'1,"a"\n'.repeat(5000)}2,"b \\"c\\""\n`);
    expect([rows.length, rows[0], rows[5000]]).toEqual([5001, ['1', 'a'], ['2', 'b "c"']]);
  });
});

// biome-ignore format: a table
test.each([
  ['town;people\nAby;12,500\nCam;3\n', /line 2, column "people".*fraction or thousands.*decimal_separator/],
  ['town;people\nAby;12,501\nCam;980\n', /line 2, column "people".*fraction or thousands.*decimal_separator/],
  ['item,cost\ntea,2\nitem,tax,cost\njam,3,1\nham,4,1\n', /line 3.*second header/],
  ['item,cost\ntea,2\nitem,cost,tax\njam,3,1\nham,4\n', /line 5.*expected 3 fields/],
  ['item,cost\ntea,2\njam,3\nham,4\n\nday,open,close\nmon,9,17\n', /line 6.*expected 2 fields/],
  ['item,cost\ntea,2,50\njam,3,20\n', /line 2.*expected 2 fields/],
  ['item,cost\ntea,2\njam', /line 3.*expected 2 fields/],
  ['item,cost\ntea,2\nTotal 2\njam,3\n', /line 3.*expected 2 fields/],
  ['full name\nAl\nBo\nSmith, J\n', /line 4.*expected 1 fields/],
  ['rent,2000\nfood,350\n', /could be a header or a row/],
  ['\ufeffyear,n\n2021,5\n2022,6\nTotal,20\n', /line 4.*not the sum/],
  ['y,sex,n\n1,m,1\n1,f,2\n1,Total,3\n2,m,4\n2,f,5\n2,Total,9\n', /line 4.*total of other rows.*null_padding/],
])('%j is refused with its cause', async (content, message) => {
  await expect(readCsv(content)).rejects.toThrow(message);
});

// biome-ignore format: a table
test.each([
  [column(['1', 'NA']), { nullstr: '' }, 'v VARCHAR, k VARCHAR'],
  [column(['$1,250.50', '12,5']), { thousands: '' }, 'v VARCHAR, k VARCHAR'],
  [column(['2 Feb 2024']), { dateformat: '%Y-%m-%d' }, 'v VARCHAR, k VARCHAR'],
  [column(['+1.5', '１']), { thousands: '' }, 'v VARCHAR, k VARCHAR'],
  ['a;b\nx;1,234\n', { decimal_separator: ',' }, 'a VARCHAR, b DOUBLE'],
  ['id,n\n1,2\n2,3\nTotal,5\n', { null_padding: true }, 'id VARCHAR, n BIGINT'],
])('%j is read as it is written with %j', async (content, options, columns) => {
  expect((await shown(content, options))[0]).toBe(columns);
});

describe('ignore_errors', () => {
  test('leaves out the NUL bytes that a crash has left in a log', async () => {
    const db = await openForTest();
    db.register('log.csv', new TextEncoder().encode('a,b\n1,2\n\0\0\0\n3,4\n'));
    await expect(db.query("FROM 'log.csv'")).rejects.toMatchObject({ code: 'IO', line: 3 });
    expect((await arrays(db, "FROM read_csv('log.csv', ignore_errors = true)")).flat()).toEqual([1, 2, 3, 4]);
  });

  const content = Buffer.from(
    'Prices\n\nn,word\n1,a\n2\nx,b\n3,"c"d\n4,caf\xe9\n5,"e\nf"\n6,g,h\n7,"i\n8,j\n',
    'latin1',
  );
  const source = (option) => `read_csv('t.csv', types = {n: 'INTEGER'}, ${option} = true)`;

  test('leaves out the same rows whichever columns are read, and rejects lists them', async () => {
    const db = await openForTest();
    db.register('t.csv', content);
    expect((await arrays(db, `SELECT word FROM ${source('ignore_errors')}`)).flat()).toEqual(['a', 'e\nf', 'j']);
    expect(await arrays(db, `SELECT count(*) FROM ${source('ignore_errors')}`)).toEqual([[3]]);
    expect(await arrays(db, `SELECT line, text, reason FROM ${source('rejects')} ORDER BY line`)).toEqual(
      [
        [1, 'Prices', /title/],
        [5, '2', /expected 2 fields/],
        [6, 'x,b', /convert "x" to INTEGER/],
        [7, '3,"c"d', /after its closing quote/],
        [8, '4,caf\ufffd', /not UTF-8/],
        [11, '6,g,h', /found 3/],
        [12, '7,"i', /no closing quote/],
      ].map(([line, text, reason]) => [line, text, expect.stringMatching(reason)]),
    );
  });

  test('every row of a long file is either loaded or listed', async () => {
    const db = await openForTest({}, 'CREATE TABLE t (n INTEGER, l INTEGER[])');
    const lines = Array.from({ length: 6000 }, (_, n) =>
      n % 7 ? (n % 5 ? `${n},[1]` : `${n},[x]`) : n % 2 ? `?${n},[]` : `${n}`,
    );
    db.register('t.csv', Buffer.from(`n,l\n${lines.join('\n')}\n`));
    await db.exec("COPY t FROM 't.csv' (header, ignore_errors)");
    const listed = await arrays(
      db,
      "SELECT line - 2 FROM read_csv('t.csv', columns = {n: 'INT', l: 'INT[]'}, rejects = true) ORDER BY 1",
    );
    const isSound = (n) => n % 7 > 0 && n % 5 > 0;
    expect((await arrays(db, 'SELECT n FROM t ORDER BY n')).flat()).toEqual([...lines.keys()].filter(isSound));
    expect(listed.flat()).toEqual([...lines.keys()].filter((n) => !isSound(n)));
  });
});
