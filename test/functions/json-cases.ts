import { each, pool } from '../support/differences.js';

const SCALARS = ['null', 'true', '0', '-7', '2.50', '18446744073709551615', '-9223372036854775809', 'NaN'];
const STRINGS = ['""', '"12"', '"\\u00e9\\/\\u001f\\n\\"\\\\ \\ud83d\\ude00 é"'];
const OBJECTS = [
  '{}',
  ' { "a" : [ 1, {"a": null, "b": "]}"} , ] , "b" : {"c": 1e2, "a": "a"}, } ',
  '{"x": "a", "\\u0061": {"b": -1, "a.b": [[], true]}, "0": "\\\\", "b": null}',
  '{"z": "a text too long for a view \\"a\\": 1", "b": {"d": [2]}, "a": 5}',
];
const ARRAYS = ['[]', '[1, -2.5, null]', '[[1, 2], [3, [4]], "[", {"a": [5]}]'];
const DOCUMENTS = pool('JSON', ...SCALARS, ...STRINGS, ...OBJECTS, ...ARRAYS);
const FEW = pool('JSON', 'null', '1', ...OBJECTS, ARRAYS[1]);
const PATHS = pool('VARCHAR', ...' a 0 $ $.a $.a[1].b $.a."a.b"[#-1] $[1][-1] $[#] /a/1 /0 /b/'.split(' '));
const PLACES = pool('VARCHAR', ...'$ a $.b.c $.a[1].n[0] $[1] $[3] $[#] $[-1] $[9] /a/- /q/0'.split(' '));
const WILDCARDS = ['$.*', '$[*]', '$.a[*].a', '$[*][*]', '$..a', '$..[0]', '$..*', '$.**', '$.**.b'];
const NUMBERS = '-0 0.0 -0e0 100e-2 1.0E+2 0.000001 1e-7 1.5e300 1e20 1e21 12.5e20 0.00120 1e400 1e-400 -Infinity';
const MALFORMED = ['', ' ', '01', '1.', '.5', '+1', '-', '1e', 'TRUE', 'nul', 'nulll', '[,]', '[1 2]', '[1}', '[[]]]'];
const MALFORMED_TOO = ['{"a"}', '{"a":}', '{a:1}', '{"a":1,,}', '"a', '"\\x"', '"\\ud800"', '"\\udc00"', '"\t"', '1 2'];
const TEXTS = pool('VARCHAR', ...MALFORMED, ...MALFORMED_TOO, ...OBJECTS, ...STRINGS, '-inf', '[1,]');
const CONVERTIBLE = pool('JSON', ...SCALARS.slice(0, 5), '3.5', '300', '"12"', '"x"', '"2024-02-29"', '[1]');
const NESTED = pool(
  'JSON',
  ...['null', '1', '[]', '[1, null]', '[1, "x"]', '[[1], "2"]', '{}', '{"n": 1, "l": [true]}', '{"l": null, "n": "x"}'],
  '{"n": 1, "l": [], "c": 2}',
);
const VALUES = [
  pool('BOOLEAN', true),
  pool('HUGEINT', -(2n ** 100n)),
  pool('DOUBLE', 1, '-0.0', 0.1, 1e20, 1e21, 1e-7, 'nan', '-inf'),
  pool('FLOAT', 0.1),
  pool('DECIMAL(4,2)', 1, -1.5),
  pool('DECIMAL(20,2)', 1.5),
  pool('BLOB', 'a\\xFF'),
  pool('TIMESTAMP', '2024-02-29 10:00:00.5'),
  pool('VARCHAR[]', '[]', '[NULL, \'a "b" \\\\ \t\u0001é, too long for a view\']'),
  pool('STRUCT(a INTEGER[2], "b ""c" MAP(DATE, BOOLEAN))', '{}', "{a: [1, NULL], 'b \"c': {2024-02-29=true}}"),
];
const STRUCTURES = ['"VARCHAR"', '["INTEGER"]', '{"l": ["BOOLEAN"], "n": "TINYINT", "1": "JSON"}', '{"n": "JSON"}'];

/** An expression, and a pool for each of its columns. */
export const JSON_CASES = [
  ['json_valid(a)', TEXTS],
  ['a::JSON', TEXTS],
  ['json(a)', pool('VARCHAR', ...NUMBERS.split(' '), `[${NUMBERS.replaceAll(' ', ', ')}]`)],
  ...each('-> ->>', 'a # b', FEW, PATHS),
  ...each(
    'json_extract json_extract_string',
    '#(a, b)',
    pool('JSON', ...ARRAYS, '{"0": 1}'),
    pool('BIGINT', 0, 3, 4, -1, -4),
  ),
  ...each(
    'json_extract_path json_extract_path_text json_value json_exists json_type json_keys',
    "#(a, ['$', 'a', '/b', '$[0]'])",
    DOCUMENTS,
  ),
  ...each('json_exists json_type json_keys', "#(a, 'b')", DOCUMENTS),
  ["[json_array_length(a), json_array_length(a, '$[1]')]::BIGINT[]", DOCUMENTS],
  [`[${WILDCARDS.map((path) => `a -> '${path}'`)}]`, DOCUMENTS],
  ["[a ->> '$[*]', json_type(a, '$..*')]", DOCUMENTS],
  ["[a.x[1], a['a'][1], a['a']['a.b'][-1], a[0]]", pool('JSON', ...OBJECTS.slice(0, 3), ...ARRAYS)],
  ...each('json json_quote json_structure json_pretty json_normalize json_strip_nulls', '#(a)', DOCUMENTS),
  ...each('json_contains json_merge_patch json_deep_merge json_merge_patch_diff', '#(a, b)', FEW, FEW),
  ['json_contains(a, b)', FEW, pool('JSON', '[]', '[null, 1]', '{"a": "a"}', '{"d": [2]}', '{"d": 2}', '"a"', '100.0')],
  ...each('json_set json_insert json_replace', "#(a, b, '[0]')", FEW, PLACES),
  ['json_remove(a, b)', FEW, PLACES],
  ...VALUES.map((values) => ["[a::JSON, json_array(a, NULL), json_object('k', a, '\"', (a, 1))]", values]),
  ['[to_json(a), array_to_json([a]), row_to_json({x: a})]', pool('VARCHAR', '', '1', '"\\\b\u000b')],
  ['json_object(a, 1)', pool('VARCHAR', 'k')],
  ...each('BOOLEAN TINYINT DOUBLE DECIMAL(4,1) DATE BLOB VARCHAR', 'a::#', CONVERTIBLE),
  ...['INTEGER[]', 'INTEGER[2]', 'VARCHAR[]', 'JSON[]', 'STRUCT(n INTEGER, l BOOLEAN[])', 'MAP(VARCHAR, JSON)'].flatMap(
    (type) => each('CAST TRY_CAST', `#(a AS ${type})`, NESTED),
  ),
  ['TRY_CAST(a AS MAP(VARCHAR, INTEGER))', pool('JSON', '{"k": 1}', '{"k": 1, "j": 2, "k": 3}', '{"j": 2}')],
  ['TRY_CAST(a AS FLOAT)', pool('JSON', '0.1', '1e40', '16777217')],
  ['a::JSON[]', pool('VARCHAR', '[]', '["a, b", {"c": null}]', '[a]')],
  ...STRUCTURES.map((structure) => [`[from_json(a, '${structure}'), json_transform(a, '${structure}')]`, NESTED]),
  ...each('from_json_strict json_transform_strict', `#(a, '{"n": "INTEGER"}')`, NESTED),
];
