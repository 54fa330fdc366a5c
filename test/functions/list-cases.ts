import { each, pool } from '../support/differences.js';
import { DOUBLE_LISTS, LIST_LISTS, MAPS, NUMBER_LISTS, STRUCTS, TEXT_LISTS } from './nested-cases.js';

const NUMBERS = pool('INTEGER', -1, 0, 1, 3);
const TRUTHS = pool('BOOLEAN', true, false);
const KEYS = pool('VARCHAR', 'x', 'y', 'a text too long for a view');
const SAMPLES = pool('INTEGER[]', '[]', '[NULL]', '[4]', '[4, 4, 4, 4]', '[2, 7, NULL, 7, 2, 1, -40, 9]');
const POSITION_LISTS = pool('BIGINT[]', '[]', '[2, 2, 0, -1, 9, 1]', '[1, NULL]');
const MASKS = pool('BOOLEAN[]', '[]', '[true]', '[false, true, true]', '[true, NULL]');
const POINTS = pool('DOUBLE[3]', '[1, 2, 2]', '[-4, 0.5, 8]', '[1, NULL, 2]');
// Long enough for the kernel's wide steps, and whole, so that the order of the additions does not show.
const VECTORS = pool(
  'DOUBLE[]',
  '[3]',
  '[0]',
  '[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]',
  '[0, 9, -8, 7, 1, 5, 4, 3, 2, 1, 6]',
);
const PAIRS = pool('STRUCT(k VARCHAR, v INTEGER)[]', '[]', '[{k: x, v: 1}, {k: y}]', '[{k: x}, {k: x}]', '[NULL]');
const TEXTS = pool('VARCHAR', '', 'a1b22', 'é1 ab', '1a1', 'x'.repeat(70));
const PATTERNS = pool('VARCHAR', '', '(\\d)*', '([a-z])(\\d)?', '^(a)', '(b)|$', '(x)');
const PATHS = pool('VARCHAR', '', '/', '/a/b//c.d/', 'a\\b/c', '\\\\a\\b');
const rounded = (form: string): string => `round(${form}, 9)`;

export const LIST_CASES = [
  ...[NUMBER_LISTS, TEXT_LISTS, DOUBLE_LISTS, LIST_LISTS].flatMap((lists) => [
    ["[list_sort(a), list_sort(a, 'desc', 'nulls first'), list_reverse_sort(a), list_reverse(a)]", lists],
    ["[list_grade_up(a), list_grade_up(a, 'DESC')]", lists],
    ['[a && b, a @> b, a <@ b]', lists, lists],
    ['[list_unique(a || b), len(list_intersect(a, b)), list_position(a, b[1])]::BIGINT[]', lists, lists],
    ["[list_min(a), list_max(a), list_first(a), list_last(a), list_any_value(a), list_aggr(a, 'list')[2]]", lists],
  ]),
  ...each('array_sort array_reverse_sort array_grade_up grade_up array_reverse', '#(a)', NUMBER_LISTS),
  ...each('array_pop_back array_pop_front array_length array_to_string_comma_default', '#(a)', TEXT_LISTS),
  ...each('list_distinct array_distinct', 'list_sort(#(a || a))', TEXT_LISTS),
  ['array_unique(a)', NUMBER_LISTS],
  ['list_sort(array_intersect(a, b))', NUMBER_LISTS, SAMPLES],
  ...each('list_has_any array_has_any list_has_all array_has_all', '#(a, b)', NUMBER_LISTS, NUMBER_LISTS),
  ...each('list_indexof array_position array_indexof', '#(a, b)', NUMBER_LISTS, NUMBERS),
  ...each('list_append array_append array_push_back array_push_front', '#(a, b)', TEXT_LISTS, KEYS),
  ...each('list_prepend array_prepend', '#(b, a)', NUMBER_LISTS, NUMBERS),
  ['list_resize(a, b)', LIST_LISTS.slice(0, -1), NUMBERS],
  ['array_resize(a, b, c)', TEXT_LISTS, NUMBERS.slice(1), KEYS],
  ...each('list_select array_select', '#(a, b)', TEXT_LISTS.slice(0, -1), POSITION_LISTS),
  ...each('list_where array_where', '#(a, b)', NUMBER_LISTS.slice(0, -1), MASKS),
  ['a + b', NUMBER_LISTS, SAMPLES],
  ["concat_ws(b, a, 'x', a)", TEXT_LISTS, KEYS],
  ['list_zip(a, b)', NUMBER_LISTS, TEXT_LISTS],
  ['array_zip(a, b, c)', NUMBER_LISTS, TEXT_LISTS, TRUTHS],
  ['array_value(a, b)', NUMBERS, NUMBERS],
  ['array_length(array_value(a, a), b)', POINTS, pool('BIGINT', 0, 1, 2, 3)],
  ["array_to_string(a, '; ')", TEXT_LISTS],

  ...each(
    'list_reduce array_reduce reduce',
    '#(a, lambda s, x, i: s * i + coalesce(x, b))',
    NUMBER_LISTS.slice(1),
    NUMBERS,
  ),
  ["list_reduce(a, lambda s, x: concat(x, '.', s), b)", TEXT_LISTS, KEYS],
  ['list_reduce(a, lambda s, x: s / 2 + x, 1)', NUMBER_LISTS],
  ['list_reduce(a, lambda s, x: list_concat(x, s), [])', LIST_LISTS],
  ...each('list_aggregate array_aggregate array_aggr aggregate', "#(a, 'quantile_disc', 0.3)", SAMPLES),
  ["list_aggr(a, 'max', 2)", TEXT_LISTS],
  ['list_sum(a)::BIGINT', SAMPLES],
  ['list_histogram(a)', SAMPLES],
  ...each(
    'list_avg list_count list_product list_median list_mode list_string_agg list_bit_and list_bit_or list_bit_xor list_mad',
    '#(a)',
    SAMPLES,
  ),
  ['list_approx_count_distinct(a)', NUMBER_LISTS],
  ...each(
    'x x::VARCHAR x/7 [x%999] {k:x,n:NULL}',
    'list_approx_count_distinct([# FOR x IN range(a)])',
    pool('INTEGER', 0, 1, 50, 100, 2000, 30_000),
  ),
  ...each(
    'list_var_pop list_var_samp list_stddev_pop list_stddev_samp list_sem list_entropy list_kurtosis list_kurtosis_pop',
    rounded('#(a)'),
    SAMPLES,
  ),
  [rounded('list_skewness(a)'), SAMPLES.slice(4)],
  ...each('list_bool_and list_bool_or', '#(a)', MASKS),

  ...each(
    'list_distance list_inner_product list_dot_product list_negative_inner_product list_negative_dot_product list_cosine_similarity list_cosine_distance',
    '#(a, b)',
    VECTORS,
    VECTORS,
  ),
  ...each(
    'array_distance array_inner_product array_dot_product array_negative_inner_product array_negative_dot_product array_cosine_similarity array_cosine_distance array_cross_product',
    '#(a, b)',
    POINTS,
    POINTS,
  ),
  ['a::FLOAT[] <-> b::FLOAT[]', POINTS.slice(0, 2), POINTS.slice(0, 2)],
  ['a <=> b', VECTORS, VECTORS],

  ['struct_insert(a, t := b)', STRUCTS, KEYS],
  ['struct_update(a, N := b, t := 1)', STRUCTS, KEYS],
  ['struct_concat(a, {t: b})', STRUCTS, KEYS],
  ...each('struct_keys struct_values', '#(a)', STRUCTS),
  ["remap_struct(a, NULL::STRUCT(z DATE, t VARCHAR), {t: 'N'}, {z: DATE '2024-02-29'})", STRUCTS],
  ["remap_struct(a, NULL::STRUCT(w BIGINT, z INTEGER)[], {list: ('list', {w: 'v'})}, {list: {z: 7}})", PAIRS],
  ["remap_struct(a, NULL::MAP(VARCHAR, DOUBLE), {key: 'key', value: 'value'}, NULL)", MAPS],
  ['struct_extract_at(a, 2)', STRUCTS],
  ...each('struct_contains struct_has struct_position struct_indexof', "#((a, 'x', 3), b)", NUMBERS, NUMBERS),

  ...each('map_keys map_values', '#(a)', MAPS),
  ['map_entries(a)::VARCHAR', MAPS],
  ['cardinality(a)', MAPS],
  ['map_from_entries(a)', PAIRS],
  ...each('map_extract element_at', '#(a, b)', MAPS, KEYS),
  ['map_concat(a, b)', MAPS, MAPS],
  ['map_contains_entry(a, b, c)', MAPS, KEYS, NUMBERS],
  ['map_contains_value(a, b)', MAPS, NUMBERS],
  ['is_histogram_other_bin(a)', pool('TINYINT', 0, 127)],

  ['equi_width_bins(a, b, c, d)', pool('INTEGER', -13, 0), pool('INTEGER', 10, 977), pool('BIGINT', 3, 7), TRUTHS],
  ['equi_width_bins(a, b, c, true)', pool('DOUBLE', -11.5, 0), pool('DOUBLE', 0, 3.974, 9.9), pool('BIGINT', 4, 30)],
  [
    'equi_width_bins(a, b, c, d)',
    pool('TIMESTAMP', '1931-05-31 03:04:05.678', '2023-12-25 20:00:00', '2024-02-29 23:01:07', '2024-03-01 00:10:00'),
    pool('TIMESTAMP', '2024-03-01 00:10:00', '2024-03-01 00:10:47.5', '2024-03-04 09:30:00', '2026-08-31'),
    pool('BIGINT', 1, 4, 7),
    TRUTHS,
  ],
  ['equi_width_bins(a, b, 4, c)', pool('DATE', '2020-01-31'), pool('DATE', '2020-03-01', 'infinity'), TRUTHS],

  ['regexp_extract_all(a, b)', TEXTS, PATTERNS],
  ["regexp_extract_all(a, b, c, 'i')", TEXTS, PATTERNS, NUMBERS],
  ...each('regexp_extract regexp_extract_all', "#(a, '([a-z])(\\d)?', ['x', 'y'])", TEXTS),
  [`regexp_extract(a, '${'(.)'.repeat(11)}', [${[...'efghijklmno'].map((name) => `'${name}'`)}])`, TEXTS],
  ...each('regexp_split_to_array string_split_regex str_split_regex', '#(a, b)', TEXTS, PATTERNS),
  ['parse_path(a)', PATHS],
  ['parse_path(a, b)', PATHS, pool('VARCHAR', 'system', 'forward_slash', 'backslash', 'both_slash')],
  ["date_part(['yr', 'Mon', 'epoch'], a)", pool('DATE', '2024-02-29', 'infinity')],
  ...each('strptime try_strptime', "#(a, ['%d/%m/%Y', '%Y'])", pool('VARCHAR', '29/02/2024', '1999', 'soon')),
];
