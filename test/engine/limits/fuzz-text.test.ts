import { expect, test } from 'vitest';
import { Random } from '../../queries/random/random.js';
import { openForTest } from '../../support/database.js';
import { mutate, Outcomes, seeds } from './mutation.js';

const MUTANTS_PER_SEED = 50;

const RECORDS = [
  { id: 1, name: 'a "b"\n\\ é😀', price: 1.5e3, ok: true, day: '2024-02-29' },
  { id: -9007199254740991, name: null, price: 0.001, at: '2024-01-01T10:00:00.123+02:00' },
];

const FORMATS = {
  csv: {
    files: [
      'id,name,price,day\n1,"a, ""b""\nc",1.50,2024-02-29\n2,é😀,-1e3,\n3,,99999999999999999999,2024-03-01\n',
      '\uFEFFa;b;c\r\n1,5;true;31/12/2024\r\n"2,5";FALSE;01/01/2025\r\n\r\n',
      '# note\n10:00:00\t2024-01-01 10:00:00+02\t007\n11:30:00.5\t2024-01-02T00:00:00Z\tNA',
      'a;b;c;d\n1;[1, NULL];{a: [1, 2]};{k=1, l=2}\n3e38;[];(true);{}\n',
      'Sales\n\nitem,cost,sold\n,[kg],\ntea,"$1,250.50",2 Feb 2024\njam,(3 €),"Fri Feb 2 10:00:00 2024"\nTotal,"1,247.50",\nSource: us',
      '"a","b"\n"x",1 234,9/28/17\n"a","b"\n"y",NA,12%\nSubtotal,1234,\nAverage,1,\n',
      'day;people\n01/02/24;12,500\n03/04/24;980\n',
      'sep=|\nx|x|\n"\\""|2|3\r4|5|6',
    ],
    options: `header = true; header = false; delim = ';'; quote = ''; escape = '\\'; comment = '#'; skip = 2; nullstr = 'NA';
      null_padding = true; all_varchar = true; ignore_errors = true; rejects = true; sample_size = 1; names = ['p', 'q'];
      columns = {'a': 'INTEGER', 'b': 'VARCHAR', 'c': 'DECIMAL(9, 2)', 'd': 'DATE'};
      columns = {'a': 'UHUGEINT', 'b': 'INTEGER[]', 'c': 'STRUCT(a JSON)', 'd': 'MAP(VARCHAR, UINTEGER)'}`,
  },
  json: {
    files: [
      RECORDS.map((record) => JSON.stringify(record)).join('\n'),
      JSON.stringify(RECORDS, null, 1),
      '{"a":"\\ud83d\\ude00\\u0000\\/","A":1E+400,"":-0,"__proto__":1}\r\n{}\r\n',
      '{"count":2,"meta":{"x":["]"]},"data":[{"id":1},{"id":2,"tags":[]}]}',
      '{"type":"FeatureCollection","features":[{"type":"Feature","id":1,"properties":{"id":2},"geometry":null},{"properties":{}}]}',
      '{"id":1,"tags":[1,{"a":null}],"nested":{"a":"}"}}',
      '{"tags":[[1.5e3],[]],"nested":{"a":{"\\u00e9":["2024-02-29"]},"b":[{"c":true}]}}\n{"tags":null,"nested":{"b":[]}}\n',
    ],
    options: `all_varchar = true; types = {'id': 'DOUBLE'}; encoding = 'utf-16'; columns = {'id': 'BIGINT'};
      ignore_errors = true; rejects = true; records = false; maximum_depth = 2; map_inference_threshold = 1; types = {'tags': 'JSON'};
      columns = {'tags': 'TINYINT[2]', 'nested': 'MAP(VARCHAR, STRUCT(c DATE)[])'};
      columns = {'id': 'TINYINT', 'price': 'DECIMAL(38, 9)', 'day': 'DATE', 'at': 'TIMESTAMP', 'a': 'BLOB'};
      columns = {'id': 'UBIGINT', 'price': 'HUGEINT', 'at': 'TIMESTAMP_NS', 'day': 'TIMESTAMP_S', 'a': 'ENUM(''a'')'}`,
  },
};

const encode = (text) => new TextEncoder().encode(text);
const MARKS = [
  ...',;|\t\n\r"\'\\ {}[]:-+.e09\0#',
  '\r\n',
  '""',
  '\\u',
  '\\ud800',
  'null',
  '9'.repeat(40),
  '['.repeat(99),
];
const PIECES = [...MARKS.map(encode), [0xff], [0xc3], [0xff, 0xfe], [0xfe, 0xff], [0xef, 0xbb, 0xbf], [0x1f, 0x8b]];

test.each(['csv', 'json'])(
  'mutated %s gives rows, or an error that is not INTERNAL',
  { timeout: 0 },
  async (format) => {
    const db = await openForTest({ files: false });
    const { files, options } = FORMATS[format];
    const outcomes = new Outcomes();
    for (const seed of seeds(6)) {
      const random = new Random(seed);
      const another = () => (random.chance(0.75) ? random.pick(PIECES) : [random.between(0, 255)]);
      for (let count = 0; count < MUTANTS_PER_SEED; count++) {
        const original = encode(random.pick(files));
        // After many sound rows, the damage is met by the reader and not by the sample that finds the types.
        const before = random.chance(0.9) ? [] : Array(random.between(1, 3000)).fill(original);
        db.register('mutant', new Blob([...before, Uint8Array.from(mutate(random, original, another))]));
        const chosen = new Set(Array.from({ length: random.between(0, 2) }, () => random.pick(options.split(/;\s/))));
        const sql = `FROM read_${format}(${["'mutant'", ...chosen].join(', ')})`;
        const call = random.pick(['rows', 'ipc']);
        await outcomes.add(`seed ${seed}, mutant ${count}: ${sql}`, (given) => db[call](sql, [], given));
      }
    }
    if (process.env.FUZZ) console.log(format, outcomes.counts);
    expect(outcomes.faults).toEqual([]);
    expect(Object.keys(outcomes.counts)).toEqual(expect.arrayContaining(['result', 'IO', 'CONVERSION']));
  },
);

const DOCUMENT =
  ' {"a": [1, -2.50e3, {"b\\"": null}], "\\u00e9": {"a": "\\ud83d\\ude00 ]", "c": [true, NaN, [], {}]}} ';
const PATHS = ['$.a[#-1]."b\\""', '$..a[*]', '$.*.**', '/é/c/0'];
const USES = [
  'SELECT json_valid($1), json_valid($2), TRY_CAST($1 AS JSON)::VARCHAR',
  'SELECT $1 -> $2, $1 ->> $2, json_keys($1), json_structure($1), json_normalize($1)',
  "SELECT $1 -> '$..*', json_set($1, $2, $1), json_merge_patch($1, $1)",
  'SELECT TRY_CAST($1::JSON AS STRUCT(a DOUBLE[], é MAP(VARCHAR, JSON))), $2',
  'SELECT *, $2 FROM json_tree($1)',
];

test('mutated JSON values and paths give rows, or an error that is not INTERNAL', { timeout: 0 }, async () => {
  const db = await openForTest();
  const outcomes = new Outcomes();
  for (const seed of seeds(6)) {
    const random = new Random(seed);
    const mutant = (text) =>
      random.chance(0.6) ? mutate(random, [...text], () => [random.pick(MARKS)]).join('') : text;
    for (let count = 0; count < MUTANTS_PER_SEED; count++) {
      const [sql, parameters] = [random.pick(USES), [DOCUMENT, random.pick(PATHS)].map(mutant)];
      await outcomes.add(`${sql} with ${JSON.stringify(parameters)}`, (given) => db.rows(sql, parameters, given));
    }
  }
  expect(outcomes.faults).toEqual([]);
  expect(Object.keys(outcomes.counts).sort()).toEqual(['CONVERSION', 'result']);
});
