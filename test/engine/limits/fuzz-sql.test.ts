import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { open } from '../../../src/index.js';
import { tokenize } from '../../../src/sql/lexer.js';
import { Random } from '../../queries/random/random.js';
import { mutate, Outcomes, seeds } from './mutation.js';

const FOLDER = new URL('../../queries/', import.meta.url);
const SCRIPTS = readdirSync(FOLDER)
  .filter((file) => file.endsWith('.sql'))
  .map((file) => readFileSync(new URL(file, FOLDER), 'utf8').replace(/^--.*|(?<=;) --.*/gm, ''))
  .map((script) => script.split(/;$/m).filter((sql) => sql.trim()));

const MUTANTS_PER_STATEMENT = process.env.FUZZ ? 16 : 1;

const EDGES = `0 -1 2147483647 -2147483648 9223372036854775807 -9223372036854775808 1e308 0.5 ${'9'.repeat(38)} NULL ''
  'é😀' '%' true 'nan'::DOUBLE DATE'9999-12-31' INTERVAL'1day' 'a'::BLOB __proto__ constructor ? * random() count(*)
  255::UTINYINT ${2n ** 64n - 1n}::UBIGINT (${-(2n ** 127n)}) 'a'::ENUM('a') TIMESTAMP_NS'2262-04-11' TIMESTAMP_S'infinity'
  ${2n ** 128n - 1n} [] [1,NULL] [[0.5]] {a:1} MAP{'a':[1]} [1,2]::INT[2] '{"a":[1]}'::JSON
  (SELECT(1)) (1,2) row_number()OVER() " ' /* \0`.split(/\s+/);

function piecesOf(sql) {
  try {
    return tokenize(sql).map(({ at, end }) => sql.slice(at, end));
  } catch {
    return sql.split(' ');
  }
}

/** A piece is mostly replaced by one of its own sort, so that the statement gets past the parser. */
function sortOf(piece = '') {
  return /^[\d']/.test(piece)
    ? 'literal'
    : /^[a-z"]/.test(piece)
      ? 'name'
      : /^[A-Z]/.test(piece)
        ? 'keyword'
        : 'symbol';
}

function bySort(statements) {
  const sorts = { literal: [], name: [], keyword: [], symbol: [] };
  for (const piece of statements.flatMap(piecesOf)) sorts[sortOf(piece)].push(piece);
  return sorts;
}

const EVERY_PIECE = bySort(SCRIPTS.flat());

/** Runs a script, so that its tables exist, and mutants of each statement before it. */
async function fuzzScript(seed, outcomes) {
  const random = new Random(seed);
  const script = SCRIPTS[seed % SCRIPTS.length];
  const ownPieces = bySort(script);
  const another = (piece) => {
    const sort = piece === undefined ? random.pick(Object.keys(ownPieces)) : sortOf(piece);
    const edges = sort === 'literal' || sort === 'name' ? EDGES : ownPieces[sort];
    return [random.pick(random.pick([ownPieces[sort], ownPieces[sort], EVERY_PIECE[sort], edges]))];
  };
  const db = await open({ threads: 1, memoryLimit: 2 ** 27, files: false });
  if (random.chance(0.3)) await db.exec('SET chunk_rows = 3; SET morsel_rows = 5');
  for (const statement of script) {
    const isQuery = /^\s*(SELECT|FROM|WITH|VALUES)/.test(statement);
    for (let count = 0; count < MUTANTS_PER_STATEMENT; count++) {
      const sql = mutate(random, piecesOf(statement), another).join(' ');
      const parameters = sql.includes('?') ? [random.pick([null, 1, 0.5, 'a', new Date(0)])] : [];
      const call = random.pick(['rows', 'ipc']);
      // A mutant of a write is rolled back, or the statements after it would find other tables.
      await outcomes.add(`seed ${seed}: ${sql}`, (options) =>
        db[call](isQuery ? sql : `BEGIN; ${sql}; ROLLBACK`, parameters, options),
      );
    }
    if (!isQuery) await outcomes.add(`seed ${seed}: ${statement}`, (options) => db.exec(statement, [], options));
  }
  await db.close();
}

test('mutated SQL gives rows, or an error that is not INTERNAL', { timeout: 0 }, async () => {
  const outcomes = new Outcomes();
  for (const seed of seeds(SCRIPTS.length)) await fuzzScript(seed, outcomes);
  if (process.env.FUZZ) console.log(outcomes.counts);
  expect(outcomes.faults).toEqual([]);
  expect(Object.keys(outcomes.counts)).toEqual(expect.arrayContaining(['result', 'SYNTAX', 'BINDER', 'CONVERSION']));
});
