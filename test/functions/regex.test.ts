// Random patterns over random texts. `REGEXES=7:5000` gives another seed and number of patterns.

import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';
import { askOracle, FAILS, oracleForTest } from '../support/oracle.js';

const [SEED, PATTERN_COUNT] = (process.env.REGEXES ?? '1:150').split(':').map(Number);

let state = SEED;
function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}
const pick = (items) => items[below(items.length)];
const several = (count, make) => Array.from({ length: count }, make);
const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

const CHARACTERS = [...'aaaabbbcAB1_ .-\néÉσςK日😀'];
const ATOMS =
  String.raw`a a a b b c A ab abc é σ k 😀 . . \. \n \d \w \W \s \S [ab] [^a] [a-c1] [^\d\n] [é-日] [[:upper:]]
  [[:^alpha:]] \pL \p{Lu} \P{Greek} \x61 \x{e9} \141 \Q.-\E`.split(/\s+/);
const REPEATS = '* + ? *? +? ?? {2} {0,2} {1,3}? {2,}'.split(' ');

function patternOf(depth) {
  const item = () => {
    if (below(8) === 0) return pick(['^', '$', '\\b', '\\A', '\\z']);
    const opening = pick(['(', '(', '(', '(?:', '(?i:', '(?s:', '(?m:', '(?U:']);
    const atom = depth > 0 && below(3) === 0 ? `${opening}${patternOf(depth - 1)})` : pick(ATOMS);
    return below(3) === 0 ? atom + pick(REPEATS) : atom;
  };
  return several(pick([1, 1, 1, 2, 3]), () => several(pick([0, 1, 1, 2, 2, 2, 3, 3, 4]), item).join('')).join('|');
}

/** Both engines, with the texts in `t(id, s)`, and a function that lists how their answers over those differ. */
async function comparing(texts) {
  const setup = `CREATE TABLE t AS FROM (VALUES ${texts.map((text, id) => `(${id}, ${quoted(text)})`)}) v(id, s)`;
  // DuckDB's optimiser turns some patterns into LIKE, and not always rightly.
  const [db, oracle] = [await openForTest({}, setup), await oracleForTest(`PRAGMA disable_optimizer; ${setup}`)];
  return async (calls) => {
    const sql = `SELECT ${calls.map((call, index) => `${call} AS c${index}`)} FROM t ORDER BY id`;
    const expected = await askOracle(oracle, sql).catch(() => FAILS);
    const actual = await arrays(db, sql).catch((error) => (error.code === 'CONVERSION' ? FAILS : error.message));
    if (typeof actual === 'string' || expected === FAILS)
      return actual === expected ? [] : [`${calls[0]} gives ${typeof actual === 'string' ? actual : 'no error'}`];
    return calls.flatMap((call, column) => {
      const row = texts.findIndex((_, id) => actual[id][column] !== expected[id][column]);
      return row < 0 ? [] : [JSON.stringify([call, texts[row], actual[row][column], expected[row][column]])];
    });
  };
}

function callsOf(pattern, options = '') {
  const [source, flags] = [quoted(pattern), quoted(options)];
  return [
    `regexp_matches(s, ${source}, ${flags})`,
    `regexp_full_match(s, ${source}, ${flags})`,
    ...[0, 1, 2].map((group) => `regexp_extract(s, ${source}, ${group}, ${flags})`),
    `regexp_replace(s, ${source}, '<\\0>', ${quoted(`g${options}`)})`,
  ];
}

test('random patterns give what DuckDB gives', { timeout: 600_000 }, async () => {
  const textOf = (_, index) => several(below(index + 1), () => pick(CHARACTERS.slice(0, 7 + (index % 3) * 8))).join('');
  const differences = await comparing(several(40, textOf));
  const found = [];
  for (let count = 0; count < PATTERN_COUNT; count++)
    found.push(...(await differences(callsOf(patternOf(2), pick(['', '', '', 'i', 's', 'l'])))));
  expect(found).toEqual([]);
});

test('odd syntax is read or refused as DuckDB does it', async () => {
  const differences = await comparing(['', 'a', 'aab', 'a{,2}', 'a{01}', ']-a', 'A\nb', 'x:[', 'ſK', 'a b\t', 'ßẞİıi']);
  const patterns = String.raw`a** a*+ a{2}{3} a{2}* * (*) |* ^* a{,2} a{01} a{2,1} a{1001} (a{100}){11} a{ {2} ( ) a) (?i (?) (?-) (?i-)
    (?x) (?i)* a(?i)* a(?i)b|a (?i)a(?-i)b (?P<n>a) (?<n>a) (?P<n>a)(?P<n>a) (?P<>a) (?P=n) (?=a) (?!a) (?#a) [ [] []a] [^] [^]a] [a-] [-a] [b-a] [a-\d] [\d-a]
    [a-b-c] [[:word:]] [[:nope:]] [[:a] [:x] [\b] [\pL\d] \ \1 \8 \0 \12 \x6 \x{} \x{110000} \x{d800} \e \_ \é \Z \E \Qa \Q\E* \Qab\E+ \p \pX \p{L
    \p{^L} \P{^Ll} \p{Any} \p{Latin} \p{Nope} \pC (?i)\w+ (?i)\W (?i)[^k] (?i)ß (?i)i (?i)\p{Lu} (?m)^b$ a\B \Ba [^\x00-\x{10ffff}]`;
  const found = [];
  for (const pattern of patterns.split(/\s+/)) found.push(...(await differences(callsOf(pattern))));
  expect(found).toEqual([]);
});

test('captures survive a long trail and a full cache of states', async () => {
  const differences = await comparing(several(4, () => several(6000, () => pick([...'aaabbbé'])).join('')));
  const patterns = [
    '(.*)a(.{14})b',
    '(b+)(?:[ab]|(é))*?a.{12}éé',
    '^(?:(a)|(b)|é)*$',
    '(a)(?:.*(x))?',
    '(é)(?:..)*a.{9}$',
  ];
  for (const pattern of patterns) expect(await differences(callsOf(pattern))).toEqual([]);
});

test('each row can have its own pattern and replacement, more than are kept', async () => {
  const differences = await comparing(several(1200, (_, index) => `a${index}b${index % 7}`));
  const calls = [
    "regexp_extract(s, '(' || id || ')b(.)', 2)",
    "regexp_replace(s, 'b(' || id % 5 || ')', id % 3 || '\\1')",
    "regexp_matches(s, nullif(id % 9, 3)::VARCHAR || '$')",
  ];
  expect(await differences(calls)).toEqual([]);
});
