import { each, pool } from '../support/differences.js';

const texts = (...values) => pool('VARCHAR', ...values);

/** Around the ends of the blocks of a digest, and of the strips of `levenshtein`. */
const SIZED = texts(
  ...[0, 1, 15, 16, 17, 55, 56, 63, 64, 65, 119, 120, 200].map((n) => 'morsel, '.repeat(25).slice(0, n)),
  'é😀',
);
const WORDS = texts(
  '',
  'a',
  'ca',
  'abc',
  'CRATE',
  'TRACE',
  'éa',
  'martha',
  'marhta',
  'abc'.repeat(30),
  'acb'.repeat(44),
);
const CLUSTERED = texts('', 'abcde', 'a\r\nb', 'e\u0301\r\n👍🏽🇩🇪x', '👩‍👩‍👧🇩🇪🇫🇷'.repeat(40));
const BLOBS = pool('BLOB', '', 'a', 'ab\\x00', '\\xC3\\xA9 and more than 16', 'a\\xFFb');
const PATHS = texts('', '/', 'a', '/a', 'a/', '//a//b/c.d.e', 'a\\b/.x', 'a.b/..');
const SEPARATORS = texts('backslash', 'system', 'other');
const COUNTS = pool('BIGINT', 0, 1, 2, 9, -1, -7);
const SMALL = pool('INTEGER', 0, 1, 2, 5, 33, 34, -1);
const INTEGERS = pool('BIGINT', 0, 1, -1, 65, 1023, 1024, -1234567, 2n ** 63n - 1n, -(2n ** 63n));
const DOUBLES = pool('DOUBLE', 0, '-0.0', 0.125, 0.5, 2.5, -3, 9.9996, 1234567.891, 1e-7, 1e22, 5e-324, 'inf', 'nan');
const PLAIN = pool('DOUBLE', 0, 0.125, -2.5, 12, 999.996, 1234567.891);
const BITS = pool('BIT', '0', '1', '0110', '1011', '110100101', 'x1F');
const UUIDS = pool('UUID', '01890a5d-ac96-774b-bcce-b302099a8057', 'f1890a5d-ac96-474b-bcce-b302099a8057');

export const LIBRARY_CASES = [
  ...each(
    'md5 sha1 sha256 md5_number md5_number_lower md5_number_upper to_hex to_binary bit_length url_encode',
    '#(a)',
    SIZED,
  ),
  ...each('md5 sha256 base64 to_base64', '#(a)', BLOBS),
  ...[
    SIZED,
    BLOBS,
    SMALL,
    INTEGERS,
    DOUBLES,
    UUIDS,
    pool('FLOAT', 1.5, 'nan'),
    pool('HUGEINT', -1),
    pool('DATE', '2024-02-29'),
    pool('BOOLEAN', true),
  ].map((values) => ['hash(a)', values]),
  ['hash(a, b, a)', SMALL, WORDS],
  ...['hash(a)', 'hash(1, a)', "hash({'l': a, 'n': 1}, [a, a])"].map((sql) => [
    sql,
    pool('INTEGER[]', '[]', '[1]', '[2, NULL, 3]'),
  ]),
  ['hash(a)', pool('STRUCT(n INTEGER, s VARCHAR)', "{'n': 1, 's': NULL}")],
  ...['DECIMAL(4,1)', 'DECIMAL(9,1)', 'DECIMAL(12,1)', 'DECIMAL(30,1)'].map((type) => ['hash(a)', pool(type, -1.5)]),
  ['decode(a, b)', BLOBS, texts('strict', 'Replace', 'ignore')],
  [
    "decode(a, 'replace')",
    pool('BLOB', '\\xE2\\x82', 'a\\xF0\\x9Fb', '\\xE2\\x82\\xAC\\xF0\\x9F\\x98\\x80\\xEF\\xBF\\xBD\\x80'),
  ],
  ["parse_filename('a/b.c', NULL) || a::BIT VARYING || a::BIT(2)", texts('101')],
  ...each('unhex from_hex unbin from_binary', '#(a)', texts('', '1', '100000001', 'aB0', 'g')),
  ['from_base64(a)', texts('', 'YQ==', 'YWI=', '/+8A', 'YQ', 'Y Q=')],
  ['url_decode(a)', texts('', 'a+b%20%zz%4', '%c3%A9é', '%ff', '100%')],
  ['url_encode(a)', texts("~-_.!*'() /")],
  ['to_base(a, b, c)', INTEGERS, pool('INTEGER', 1, 2, 36, 37), pool('INTEGER', 5, 65)],

  ...each(
    'levenshtein editdist3 damerau_levenshtein hamming mismatches jaccard jaro_similarity jaro_winkler_similarity',
    '#(a, b)',
    WORDS,
    WORDS,
  ),
  ['jaro_winkler_similarity(a, b, c)', texts('martha', 'x'), texts('marhta', 'mart'), pool('DOUBLE', 0.95)],

  ['length_grapheme(a)', CLUSTERED],
  ...each('left_grapheme right_grapheme substring_grapheme', '#(a, b)', CLUSTERED, COUNTS),
  ['substring_grapheme(a, b, c)', texts('abcde', 'e\u0301bcd'), COUNTS, COUNTS],
  ['overlay(a PLACING b FROM c FOR d)', texts('aébcdef'), texts('', 'Xé'), COUNTS, COUNTS],
  ['overlay(a, b, c)', texts('aébcdef'), texts('', 'Xé'), COUNTS],
  [
    'a glob b',
    texts('', 'a', 'b', ']', '-', '*', 'a.c', 'a\nc'),
    texts('', '*', '?', 'a*c', 'a.?', '[!b]', '[a-c', '[]]', '[!]]', '[a-]', '[^a]', '[c-a]', '\\*', 'a\\', '[a-c]*'),
  ],
  ...each(
    'like_escape not_like_escape ilike_escape not_ilike_escape',
    '#(a, b, c)',
    texts('a%', 'Ab'),
    texts('a!%', 'a%'),
    texts('!', ''),
  ),

  ...each('parse_dirname parse_dirpath parse_filename', '#(a)', PATHS),
  ...each('parse_dirname parse_dirpath parse_filename', '#(a, b)', PATHS, SEPARATORS),
  ['parse_filename(a, b, c)', PATHS, pool('BOOLEAN', true, false), SEPARATORS],
  [
    'path_join(a, b)',
    texts('', 'a//b/', '../a', '/a', 'file:/a', 's3://host/a'),
    texts('', './c', '../../c', '/a/c', '/c'),
  ],

  ...each('format_bytes formatreadablesize pg_size_pretty formatreadabledecimalsize', '#(a)', INTEGERS),
  [
    'parse_formatted_bytes(a)',
    texts('0 B', ' 1.5kb ', '1e3 bytes', '2 MiB', '1 gigabyte', '5', 'MB', '1 PB', '1.5.3 GB', '1e9 TiB'),
  ],
  ['bar(a, b, c, d)', DOUBLES, pool('DOUBLE', 0), pool('DOUBLE', 3, -1), pool('DOUBLE', 0.5, 7.5)],
  [
    'printf(b, a)',
    INTEGERS,
    texts(
      '%d%%',
      '%+6i|',
      '%-6d|',
      '%06d',
      '%,d',
      '%.d',
      '%#x',
      '%X',
      '%#o',
      '%b',
      '%u',
      '%hhd',
      '%.4d',
      '%s',
      '%f',
      '%d %d',
    ),
  ],
  ['printf(b, a)', DOUBLES, texts('%f', '%.0f', '%.2f', '%+12.3e', '%.0E', '%g', '%.3G', '%.25f', '%d')],
  ['printf(b, a)', PLAIN, texts('%,.2f', '%09.1f', '%a', '% f')],
  [
    'printf(c, a, b)',
    texts('', 'éab'),
    pool('BOOLEAN', true),
    texts('%5s|%s', '%-5.2s|%d', '%2$s %1$s', '%1$s %s', '%d', '%'),
  ],
  ["printf('%*d|%.*f|%c', a, a, a, pi(), 65 + a)", pool('INTEGER', 0, 4)],
  [
    'format(b, a)',
    INTEGERS,
    texts(
      '{}',
      '{{{0}}}{0}',
      '{:6}|',
      '{:*^7}',
      '{:=+6}',
      '{:06}',
      '{:,}',
      '{:t.}',
      '{:#x}',
      '{:#b}',
      '{:X}',
      '{:.2}',
      '{:s}',
      '{} {}',
      '}',
    ),
  ],
  ['format(b, a)', DOUBLES, texts('{}', '{:.2f}', '{:.3}', '{:.1}', '{:e}', '{:g}', '{:<+9.1f}|', '{:d}')],
  ['format(b, a)', PLAIN, texts('{:,.2f}', '{:t..1f}', '{:>,14.2f}')],
  [
    'format(c, a, b)',
    texts('', 'éab'),
    pool('BOOLEAN', true),
    texts('{:5}|{:6}|', '{:>5.2}{:d}', '{1}{0}', '{0}{}', '{:+}', '{:05}'),
  ],
  ["format('{:{}}|{:.{}f}|{}', a, a, pi(), a, [a])", pool('INTEGER', 0, 4)],

  ...each('even signbit', '#(a)', pool('DOUBLE', 0, 0.5, -0.5, 2, -3, 2.1, 1e300, 'inf', '-inf')),
  ...each(
    'gamma lgamma',
    '#(a)::FLOAT',
    pool('DOUBLE', 0, 1e-9, 0.5, 1, 2, 5, 14.5, 30.25, -1, -0.5, -20.3, 'inf', 'nan'),
  ),
  ['nextafter(a, b)', DOUBLES, DOUBLES],
  ['nextafter(a, b)', pool('FLOAT', 0, -1, 'inf'), pool('FLOAT', 0, 2)],
  ['factorial(a) + a!', SMALL],
  ['binom(a, b)', pool('INTEGER', 0, 5, 100, 200, -1), pool('INTEGER', 0, 2, 50, 100, -1)],
  ['@ a + 1', SMALL],
  ...each(
    'add subtract multiply divide fdiv fmod greatest_common_divisor least_common_multiple',
    '#(a, b)',
    pool('INTEGER', 7, -7, 0),
    pool('INTEGER', 2, -2),
  ),
  ...[pool('INTEGER', 25, 35, -25, 26), pool('DOUBLE', 0.125, 2.5, -3.5, 25, 'inf')].map((values) => [
    'round_even(a, b)',
    values,
    pool('INTEGER', 0, 2, -1),
  ]),
  ...each('2 0 -1', 'roundbankers(a, #)', pool('DECIMAL(6,3)', 2.345, -2.355, 2.5, 25, 0.006)),
  ...['decimal_division(a, b)', 'decimal_division(a, b, 2)'].map((sql) => [
    sql,
    pool('DECIMAL(6,3)', 0.25, -0.35, 10),
    pool('DECIMAL(3,1)', 2, -3),
  ]),

  ...each('& |', 'a # b', BITS, BITS),
  ...each('xor bit_position', '#(a, b)', BITS, BITS),
  ...each('<< >>', 'a # b', BITS, SMALL),
  ...each('~ length bit_length octet_length bit_count', '#(a)', BITS),
  ...each('bitstring get_bit', '#(a, b)', BITS, SMALL),
  ['set_bit(a, b, c)', BITS, pool('INTEGER', 0, 3, -1), pool('INTEGER', 0, 1, 2)],
  ...each(
    'BOOLEAN TINYINT UTINYINT INTEGER UBIGINT HUGEINT FLOAT BLOB',
    'a::#',
    pool('BIT', '0', '10', '11111111', '110100101'),
  ),
  ...[
    SMALL,
    INTEGERS,
    PLAIN,
    BLOBS,
    pool('UINTEGER', 7),
    pool('FLOAT', -1.5),
    pool('BOOLEAN', true),
    texts('', '01', 'x1f', 'x', '2'),
  ].map((values) => ['a::BIT', values]),
  ['a::BLOB::UUID::VARCHAR || a::BLOB::VARCHAR', UUIDS],
  ...each('uuid_extract_version uuid_extract_timestamp', '#(a)', UUIDS),

  ['try(a::INTEGER + b)', texts('1', 'x', '2147483647'), SMALL],
  ['try(coalesce(a::INTEGER, 5))', texts('1', 'x')],
  ['try(a::INTEGER[])', texts('[1]', '[x]')],
  ["switch(a, MAP {1: 'one', 2: 'two'}, 'many')", SMALL],
  ['constant_or_null(7, a, b)', SMALL, SMALL],
  ['can_cast_implicitly(a, b) AND NOT can_cast_implicitly([b], [a])', SMALL, PLAIN],
  ['cast_to_type(a, b)', texts('1', 'x'), SMALL],
  ["replace_type({'k': [a], 's': b}, NULL::INTEGER, NULL::DOUBLE)", SMALL, texts('x')],
];
