import { each, pool } from '../support/differences.js';

export const NUMBER_LISTS = pool(
  'INTEGER[]',
  '[]',
  '[1]',
  '[NULL]',
  '[3, NULL, 1, 3]',
  '[1, 2, 3, 4, 5, 6, 7, 8, NULL, 10]',
);
export const TEXT_LISTS = pool(
  'VARCHAR[]',
  '[]',
  "['']",
  '[x, NULL, a text too long for a view, é]',
  "['NULL', ' ', '[']",
);
export const DOUBLE_LISTS = pool('DOUBLE[]', '[]', '[0.0]', '[-0.0]', '[nan, -inf, NULL]', '[1.5, -2]');
export const LIST_LISTS = pool('INTEGER[][]', '[]', '[[]]', '[NULL]', '[[1, NULL], NULL, [], [2, 3, 4, 5]]');
export const STRUCTS = pool(
  'STRUCT(n INTEGER, s VARCHAR)',
  '{}',
  "{n: 1, s: ''}",
  '{n: 1}',
  '{s: a text too long for a view}',
);
export const MAPS = pool('MAP(VARCHAR, INTEGER)', '{}', '{x=1}', '{y=NULL, x=2, a text too long for a view=3}');
export const POSITIONS = pool('BIGINT', 0, 1, 3, 20, -1, -3, -20);
const NUMBERS = pool('INTEGER', 0, 1, 3);
const KEYS = pool('VARCHAR', '', 'x', 'y', 'a text too long for a view');
const EVERY_KIND = [NUMBER_LISTS, TEXT_LISTS, DOUBLE_LISTS, LIST_LISTS, STRUCTS, MAPS];

/** An expression, and a pool for each of its columns. */
export const NESTED_CASES = [
  ...EVERY_KIND.flatMap((values) => [
    ['[a = b, a < b, a >= b, a IS DISTINCT FROM b, a IN (b, NULL)]', values, values],
    ['[greatest(a, b) = a, least(a, b) = a]', values, values],
    ['{x: a, y: [a, NULL]}', values],
  ]),
  ...each('list_value list_pack row', '#(a, b)', NUMBERS, NUMBERS),
  ['struct_pack(x := a, y := b)', NUMBERS, KEYS],
  ["struct_extract(a, 'S')", STRUCTS],
  ...each('list_extract list_element', '#(a, b)', NUMBER_LISTS, POSITIONS),
  ['a[b]', TEXT_LISTS, POSITIONS],
  ['a[b:c]', NUMBER_LISTS, POSITIONS, POSITIONS],
  ['a[b:c:d]', NUMBER_LISTS.slice(4), POSITIONS.slice(1, 6), POSITIONS.slice(1, 6), pool('BIGINT', 2, -1, -3)],
  ['len(a)', LIST_LISTS],
  ...each('list_concat list_cat array_concat array_cat concat', '#(a, b)', NUMBER_LISTS, NUMBER_LISTS),
  ['a || b', TEXT_LISTS, TEXT_LISTS],
  ['flatten(a)', LIST_LISTS],
  ['repeat(a, b)', TEXT_LISTS, NUMBERS],
  ...each('range generate_series', '#(a, b, c)', NUMBERS, POSITIONS, pool('BIGINT', 2, -3)),
  ...each('list_contains list_has array_contains array_has', '#(a, b)', NUMBER_LISTS, NUMBERS),
  ["b IN ['x', NULL, 'a text too long for a view']", KEYS.slice(-1), KEYS],
  ['list_contains([a], b)', DOUBLE_LISTS, DOUBLE_LISTS],
  ...each('map_contains map_extract_value', '#(a, b)', MAPS, KEYS),
  ['map(a, b)', NUMBER_LISTS, TEXT_LISTS],
  ...each(
    'list_transform list_apply array_transform array_apply apply',
    '#(a, lambda x, i: x * i + b)',
    NUMBER_LISTS,
    NUMBERS,
  ),
  ...each('list_filter array_filter filter', '#(a, lambda x: x > b)', TEXT_LISTS, KEYS),
  ['[[y + b + len(x) FOR y IN x IF y > b] FOR x IN a]', LIST_LISTS, NUMBERS],
  ['a::INTEGER[4]', NUMBER_LISTS],
  ['TRY_CAST(a AS TINYINT[])', TEXT_LISTS],
  ['a::STRUCT(s VARCHAR, n DOUBLE, z DATE)', STRUCTS],
  ['a::MAP(VARCHAR, VARCHAR)', STRUCTS],
  ['a::VARCHAR::VARCHAR[] = a', TEXT_LISTS],
];
