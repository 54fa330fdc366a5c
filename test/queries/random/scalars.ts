import { typeNamed } from './types.js';

const [BOOLEAN, TINYINT, INTEGER, BIGINT, DOUBLE, VARCHAR] = 'BOOLEAN TINYINT INTEGER BIGINT DOUBLE VARCHAR'
  .split(' ')
  .map(typeNamed);

// In a form, # is the term. Only functions whose every digit is defined are here, since results are compared exactly.
const ON_TEXT = [
  [VARCHAR, 'upper(#)', 'trim(#)', "rtrim(#, 'b!')", 'left(#, 2)', 'right(#, -1)', 'substring(#, 2, 13)', 'reverse(#)'],
  [VARCHAR, "lpad(#, 14, 'é.')", 'repeat(#, 2)', "replace(#, 'b', 'aa')", "translate(#, 'ab', 'b')", "concat(#, '')"],
  [VARCHAR, "split_part(#, ' ', 2)", "string_split(#, 'b')[2]", "concat_ws('-', #, 'a')", "regexp_extract(#, '\\w+$')"],
  [
    VARCHAR,
    "regexp_replace(#, '(a|e)', '\\1\\1', 'g')",
    "regexp_extract(#, '^(a|b)?([^e]*)', 2)",
    'reverse(#)',
    "translate(#, 'ab', 'é')",
  ],
  [BIGINT, 'strlen(#)', "strpos(#, 'b')"],
  [INTEGER, 'ascii(#)', 'unicode(#)'],
  [BOOLEAN, "contains(#, 'b')", "starts_with(#, 'a')", "suffix(#, 'b')", "(# ILIKE 'A%')", "(# ~ '^a.')"],
];
const ON_WHOLE = [
  [undefined, '(# & 5)', '(# | 2)', 'xor(#, 3)', '(~(#))', '(# >> 1)', 'mod(#, 4)', 'trunc(#, -1)'],
  [TINYINT, 'bit_count(#)'],
  [BIGINT, 'gcd(#, 6)'],
];
const ON_NUMBERS = [
  [TINYINT, 'sign(#)'],
  [BOOLEAN, 'isfinite(#)', 'isnan(#)'],
  [DOUBLE, 'sqrt(abs(#::DOUBLE))', '(sign(#) ** 2)'],
];
const ON_FAMILY = {
  unsigned: [
    [undefined, '(# & 5)', '(# >> 1)', '(# // 2)', '(~(#))'],
    [VARCHAR, '#::VARCHAR'],
  ],
  json: [
    [VARCHAR, "(# ->> '$.a')", 'json_type(#)'],
    [undefined, "(# -> '$[0]')"],
  ],
  list: [
    [undefined, '#[2:]', 'list_sort(#)', 'list_append(#, 2)', '[x + 1 FOR x IN # IF x > 1]'],
    [BIGINT, 'len(#)'],
    [DOUBLE, '#[1]::DOUBLE', 'list_max(#)::DOUBLE'],
    [BOOLEAN, 'list_contains(#, 2)'],
  ],
  struct: [
    [INTEGER, '#.n'],
    [VARCHAR, '#.s', '#::VARCHAR'],
    [undefined, 'struct_update(#, n := 1)'],
  ],
  map: [
    [INTEGER, "#['a']"],
    [BOOLEAN, "map_contains(#, 'b')"],
    [VARCHAR, 'map_keys(#)[1]'],
  ],
};

/** Weighted choices of a function of the term. `partner` makes another term that it can be compared with. */
export function scalarFunctions(random, { sql, type }, partner) {
  const among = (table) => () => {
    const [result = type, form] = random.pick(table.flatMap(([own, ...forms]) => forms.map((one) => [own, one])));
    return { sql: form.replace('#', () => `(${sql})`), type: result };
  };
  const row = () => `(${partner()}, ${partner()})`;
  const rowTest = () => random.pick([() => `< ${row()}`, () => `= ${row()}`, () => `IN (${row()}, ${row()})`])();
  return [
    [type === VARCHAR && 10, among(ON_TEXT)],
    [type.family in ON_FAMILY && 8, among(ON_FAMILY[type.family])],
    [type.family === 'number' && /INT(EGER)?$/.test(type.name) && 3, among(ON_WHOLE)],
    [type.family === 'number' && 2, among(ON_NUMBERS)],
    [1, () => ({ sql: `if(${sql} IS NULL, NULL, ${sql})`, type })],
    [1, () => ({ sql: `((${sql}, ${sql}) ${rowTest()})`, type: BOOLEAN })],
  ];
}
