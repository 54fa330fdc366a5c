const WHOLE = ['1', '2', '0', '3', '-1', '4', '5', '7', '10', '-6', '11', '12'];
const NATURAL = ['2', '3', '4', '5', '7', '10', '11', '12'];
const HALVES = ['1', '2', '0', '1.5', '-1', '3', '-0.5', '2.5', '10', '7'];
const DAYS = ['2024-02-29', '2024-03-01', '1970-01-01', '1969-12-31', '2000-01-01', '2024-02-28'];
const LONG = 'a text too long for its view';

/**
 * Types of one family can be compared. `usual` values are few and overlap within a family, so that joins find matches.
 * `extreme` ones change how a segment or a rowkey is packed.
 */
export const TYPES = [
  { name: 'BOOLEAN', family: 'boolean', usual: ['true', 'false'], extreme: ['true'] },
  { name: 'TINYINT', family: 'number', usual: WHOLE, extreme: ['-128', '127'] },
  { name: 'SMALLINT', family: 'number', usual: WHOLE, extreme: ['-32768', '32767', '255', '256'] },
  { name: 'INTEGER', family: 'number', usual: WHOLE, extreme: ['-2147483648', '2147483647', '65535', '65536', '128'] },
  {
    name: 'BIGINT',
    family: 'number',
    usual: WHOLE,
    extreme: ['-9223372036854775808', '9223372036854775807', '4294967296', '2147483648', '-129'],
  },
  { name: 'HUGEINT', family: 'number', usual: WHOLE, extreme: ['9'.repeat(30), '-18446744073709551616'] },
  { name: 'UTINYINT', family: 'number', usual: NATURAL, extreme: ['0', '255', '128'] },
  { name: 'UINTEGER', family: 'number', usual: NATURAL, extreme: ['0', '4294967295', '2147483648'] },
  { name: 'UBIGINT', family: 'number', usual: NATURAL, extreme: ['0', '18446744073709551615', '9223372036854775808'] },
  // It has a family of its own, since it meets signed integers in other types than in DuckDB.
  { name: 'UHUGEINT', family: 'unsigned', usual: NATURAL, extreme: ['0', `${2n ** 127n}`, `${2n ** 128n - 1n}`] },
  { name: 'FLOAT', family: 'number', usual: HALVES, extreme: ['nan', 'inf', '-inf', '-0.0', '1048576.25'] },
  { name: 'DOUBLE', family: 'number', usual: HALVES, extreme: ['nan', 'inf', '-inf', '-0.0', '1048576.25'] },
  { name: 'DECIMAL(4,1)', family: 'number', usual: HALVES, extreme: ['999.9', '-999.9', '0.1'] },
  { name: 'DECIMAL(18,2)', family: 'number', usual: HALVES, extreme: ['9999999999999999.99', '-0.01', '1.25'] },
  { name: 'DECIMAL(30,0)', family: 'number', usual: WHOLE, extreme: ['9'.repeat(30), '-18446744073709551616'] },
  {
    name: 'VARCHAR',
    family: 'text',
    usual: ['a', 'b', '', 'ab', 'A', LONG, `${LONG}!`, 'abc', 'twelve bytes', 'b '],
    extreme: ['é', '😀', "it's", '%', 'z'.repeat(300), 'thirteen byte'],
  },
  { name: "ENUM('b', 'ab', '', 'a', 'é')", family: 'label', usual: ['a', 'b', '', 'ab'], extreme: ['é'] },
  { name: 'DATE', family: 'time', usual: DAYS, extreme: ['0001-01-01', '9999-12-31'] },
  {
    name: 'TIMESTAMP',
    family: 'time',
    usual: [...DAYS, '2024-02-29 12:30:00', '1969-12-31 23:59:59.999999'],
    extreme: ['0001-01-01 00:00:00', '9999-12-31 23:59:59.999999'],
  },
  {
    name: 'TIMESTAMPTZ',
    family: 'time',
    usual: [...DAYS, '2024-02-29 14:30:00+02', '1969-12-31 23:59:59.999999'],
    extreme: ['1900-01-01 00:00:01', '9999-12-31 23:59:59.999999'],
  },
  { name: 'TIMESTAMP_MS', family: 'unit', usual: [...DAYS, '1969-12-31 23:59:59.999'], extreme: ['1700-01-01'] },
  { name: 'TIMESTAMP_NS', family: 'unit', usual: [...DAYS, '1969-12-31 23:59:59.999999999'], extreme: ['2262-01-01'] },
  {
    name: 'TIME',
    family: 'clock',
    usual: ['00:00:00', '12:30:00', '12:30:00.5', '01:00:00', '23:00:00'],
    extreme: ['23:59:59.999999', '00:00:00.000001'],
  },
  // No two have one length, or either could stand for their group.
  {
    name: 'INTERVAL',
    family: 'span',
    usual: ['1 day', '1 month', '23 hours', '0 days', '-2 days', '31 days', '1 month -1 hour'],
    extreme: ['200 years', '-1 microsecond'],
  },
  { name: 'BLOB', family: 'bytes', usual: ['', 'a', '\\x00', '\\xFF', 'a\\x01', LONG], extreme: [`${LONG}\\x80`] },
  {
    name: 'JSON',
    family: 'json',
    usual: ['1', '"a"', '[1,2]', '{"a":1}', '{"a":[2]}', 'null'],
    extreme: [`"${LONG}"`],
  },
  {
    name: 'INTEGER[]',
    family: 'list',
    usual: ['[]', '[1]', '[1, 2]', '[2]', '[NULL]', '[1, NULL]'],
    extreme: ['[-1, 256, 3, 4, 5]'],
  },
  {
    name: 'DOUBLE[]',
    family: 'list',
    usual: ['[]', '[1]', '[1, 2]', '[1.5]', '[NULL]'],
    extreme: ['[-inf, 1]', '[-0.5]'],
  },
  {
    name: 'STRUCT(n INTEGER, s VARCHAR)',
    family: 'struct',
    usual: ['{n: 1, s: a}', '{n: 1, s: b}', '{n: 2}', '{s: a}', '{n: NULL}'],
    extreme: [`{n: -1, s: ${LONG}}`],
  },
  {
    name: 'MAP(VARCHAR, INTEGER)',
    family: 'map',
    usual: ['{}', '{a=1}', '{a=2}', '{a=1, b=NULL}', '{b=1}'],
    extreme: [`{${LONG}=-1}`],
  },
];

export function typeNamed(name) {
  return TYPES.find((type) => type.name === name);
}

export function quoted(text) {
  return text === null ? 'NULL' : `'${text.replaceAll("'", "''")}'`;
}
