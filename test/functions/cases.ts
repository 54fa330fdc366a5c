import { each, pool } from '../support/differences.js';
import { JSON_CASES } from './json-cases.js';
import { LIBRARY_CASES } from './library-cases.js';
import { LIST_CASES } from './list-cases.js';
import { NESTED_CASES } from './nested-cases.js';

const DOUBLES = pool('DOUBLE', 0, '-0.0', 1, -1, 0.5, -2.75, 10, 1000, 710, 1e-300, 1e300, 'inf', '-inf', 'nan');
const FLOATS = pool('FLOAT', 0, -2.75, 1000.5, 'inf', 'nan');
const DECIMALS = pool('DECIMAL(6,3)', 0, 0.001, -2.75, 999.999);
const WIDE_DECIMALS = pool('DECIMAL(38,4)', 0.0001, `-${'9'.repeat(34)}.9999`);
const DIGITS = pool('INTEGER', 0, 1, 2, -1, -3, 400, -400);
const TINYINTS = pool('TINYINT', 0, 1, -1, 6, 7, 8, 127, -128);
const INTEGERS = pool('INTEGER', 0, 1, -1, 12, 30, 31, 32, 2 ** 31 - 1, -(2 ** 31));
const BIGINTS = pool('BIGINT', 0, 1, -1, 18, -12, 62, 63, 64, 2n ** 63n - 1n, -(2n ** 63n));
const WHOLE = [TINYINTS, pool('SMALLINT', 1, 14, 15, -32768), INTEGERS, BIGINTS];

const LONG = `${'naïve, '.repeat(12)}😀,END`;
const TEXTS = pool('VARCHAR', '', 'a', 'aaa', 'a,b,,C', ' \u00a0Straße\té😀 \u2003', ',é,', LONG);
const PIECES = pool('VARCHAR', '', 'a', 'aa', ',', 'é😀 ', ',END', LONG);
const FILLS = pool('VARCHAR', '', '*', 'xé😀');
const COUNTS = pool('BIGINT', 0, 1, 2, 4, 20, -1, -3, -99);
const PATTERNS = pool('VARCHAR', '', 'a', 'A+', 'a*', '(\\w),(x)?', '^.|.$', '\\pL+', '[é😀]', '.*', '(');
const LIKES = pool('VARCHAR', '', 'A', 'a%', '%STRAẞE_É%', '%,end', '_', 'A!,%');
const SMALL = pool('INTEGER', 1, 2);

/** An expression, and a pool for each of its columns. */
export const CASES = [
  ...NESTED_CASES,
  ...JSON_CASES,
  ...LIST_CASES,
  ...LIBRARY_CASES,
  ...each('sqrt cbrt exp ln log log2 log10 degrees radians', '#(a)', DOUBLES),
  ...each('sin cos tan cot asin acos atan sinh cosh tanh asinh acosh atanh', '#(a)', DOUBLES),
  ...[DOUBLES, FLOATS, DECIMALS, WIDE_DECIMALS, INTEGERS, BIGINTS].flatMap((numbers) =>
    each('abs sign round trunc floor ceil ceiling isnan isinf isfinite sqrt', '#(a)', numbers),
  ),
  ...[DOUBLES, FLOATS, TINYINTS, BIGINTS].flatMap((numbers) => each('round trunc', '#(a, b)', numbers, DIGITS)),
  ...each('0 2 5 -1 -2', 'trunc(a, #)', DECIMALS),
  ...each('pow log atan2 mod', '#(a, b)', DOUBLES, DOUBLES),
  ...each('** ^', 'a # b', SMALL, DECIMALS),
  ...each('power mod', '#(a, b)', DECIMALS, DECIMALS),
  ...each('+ - * /', 'a # b', DOUBLES, SMALL),
  ['pi()'],
  ...WHOLE.flatMap((numbers) => [
    ...each('& | << >> // %', 'a # b', numbers, numbers),
    ...each('xor mod', '#(a, b)', numbers, numbers),
    ...each('~ bit_count', '#(a)', numbers),
  ]),
  ...each('gcd lcm', '#(a, b)', BIGINTS, BIGINTS),
  ...each('hex bin', '#(a)', BIGINTS),
  ['-a ** 2 * 3 + (1 | a << 1 + 1 & ~a + 1)', SMALL],

  ...each('lower lcase upper ucase length len char_length character_length strlen', '#(a)', TEXTS),
  ...each('trim ltrim rtrim ascii unicode ord regexp_escape', '#(a)', TEXTS),
  ...each('reverse strip_accents nfc_normalize', '#(a)', [...TEXTS, ...pool('VARCHAR', 'e\u0301x👍🏽🇳🇴', 'a\r\nb')]),
  ['chr(a)', pool('INTEGER', 1, 127, 128, 2047, 2048, 55296, 65535, 65536, 1114111, 1114112, -1)],
  ...each(
    'trim ltrim rtrim contains starts_with prefix ends_with suffix strpos instr concat',
    '#(a, b)',
    TEXTS,
    PIECES,
  ),
  ...each('BOTH LEADING TRAILING', 'trim(# b FROM a) || trim(FROM a)', TEXTS, FILLS),
  ['octet_length(encode(a)) || decode(encode(a))', TEXTS],
  ['position(b IN a)', TEXTS, PIECES],
  ...each('^@ ||', 'a # b', TEXTS, PIECES),
  ...each('left right repeat substring substr array_extract list_extract list_element', '#(a, b)', TEXTS, COUNTS),
  ['a[b] || a[:b] || a[b:]', TEXTS, COUNTS],
  ...each('array_slice list_slice', '#(a, b, c)', TEXTS.slice(3), COUNTS, COUNTS),
  ...each('lpad rpad', '#(a, b, c)', TEXTS, pool('INTEGER', 0, 1, 5, 40, -1), FILLS),
  ...each('replace translate', '#(a, b, c)', TEXTS, PIECES, FILLS),
  ['split_part(a, b, c)', TEXTS, PIECES.slice(0, 4), COUNTS],
  ...each('string_split str_split string_to_array split', '#(a, b)', TEXTS, pool('VARCHAR', '', ', ')),
  ["concat(a, b, 'x', c)", FILLS, DECIMALS, SMALL],
  ['concat_ws(a, b, c, d)', FILLS, FILLS, SMALL, FILLS],

  ...each('LIKE ILIKE ~~ ~~* !~~ !~~*', 'a # b', TEXTS, LIKES),
  ["a NOT ILIKE b ESCAPE '!'", TEXTS, LIKES],
  ...each('~ ~* !~ !~*', 'a # b', TEXTS, PATTERNS),
  ['a NOT SIMILAR TO b', TEXTS, PATTERNS],
  ...each('regexp_matches regexp_full_match regexp_extract', '#(a, b)', TEXTS, PATTERNS),
  ...each('i ic l s sn', "regexp_matches(a, b, '#')", pool('VARCHAR', 'a.B', 'a\nb'), pool('VARCHAR', 'a.b', '^b')),
  ...each("1 2 'i' 1,'k'", 'regexp_extract(a, b, #)', TEXTS, PATTERNS),
  ...each("NULL NULL::INT NULL,'k'", 'regexp_extract(a, b, #)', TEXTS, PIECES),
  ["regexp_replace(a, b, '<\\0>')", TEXTS, PATTERNS],
  ["regexp_replace(a, b, c, 'gi')", TEXTS, PATTERNS, pool('VARCHAR', '$1\\\\')],
  ["regexp_replace(a, '(\\w),(x)?', b, 'g')", TEXTS.slice(0, -1), pool('VARCHAR', '\\2\\1', '\\3', '\\x', 'x\\')],

  ...each('coalesce ifnull nullif greatest least', '#(a, b)', TEXTS, PIECES),
  ['if(a > 1, b, c)', SMALL, SMALL, DECIMALS],
  ['typeof(a)', DECIMALS],
  ['TRY_CAST(a AS INTEGER)', pool('VARCHAR', '12', ' 7 ', 'x', '', '3000000000')],
  ...each('TRUE FALSE', 'concat(a IS #, a IS NOT TRUE, a IS NOT FALSE)', pool('BOOLEAN', true, false)),
  ...each('= <> < <= > >=', '(a, b) # (c, d)', SMALL, SMALL, SMALL, SMALL),
  ['(a, (b, 1)) IS DISTINCT FROM (c, row(d, 1))', SMALL, SMALL, SMALL, SMALL],
  ['(a, b) BETWEEN (1, 2) AND (2, c)', SMALL, SMALL, SMALL],
  ['(a, b) IN ((1, 2), (1, 1), (3, 2))', SMALL, SMALL],
  ["(a, b) NOT IN (('*', 1), (c, 2))", FILLS, SMALL, FILLS],
];
