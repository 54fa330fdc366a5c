import { randomQuery } from './queries.js';
import { randomReport, SNOWFLAKE } from './reports.js';
import { randomKeyedQuery, randomKeyedTables } from './rewrites.js';
import { randomSchema } from './schema.js';
import { pointSources, randomShape } from './shapes.js';
import { randomWindowQuery, randomWindowTable } from './windows.js';

const setupOf = (tables) => tables.flatMap(({ statements }) => statements).join(';\n');

function selects(random) {
  const tables = randomSchema(random);
  return { setup: setupOf(tables), next: () => randomQuery(random, tables) };
}

function shapes(random) {
  const tables = randomSchema(random);
  const { path, writing, setup } = pointSources();
  return { writing, setup: `${setupOf(tables)}; ${setup}`, next: () => randomShape(random, tables, path) };
}

function rewrites(random) {
  return { setup: randomKeyedTables(random), next: () => ({ sql: randomKeyedQuery(random) }) };
}

function reports(random) {
  return { setup: SNOWFLAKE, next: () => ({ sql: randomReport(random) }) };
}

function windows(random) {
  const table = randomWindowTable(random);
  return { setup: table.setup, next: () => ({ sql: randomWindowQuery(random, table) }) };
}

/** The tables of reports are too large for chunks of a row. */
const LARGER = { chunk_rows: [64, 2048], morsel_rows: [100, 65536], join_batch_rows: [64, 1024] };

/**
 * The generators of queries. `start` draws tables for a seed, and gives their `setup` and the maker of the `next` query.
 * A family has its `share` of all the queries, and at least `withRows` of its own must give a row.
 */
export const FAMILIES = [
  { start: selects, share: 0.45, perSeed: 100, withRows: 0.3 },
  { start: shapes, share: 0.25, perSeed: 50, withRows: 0.5 },
  { start: rewrites, share: 0.1, perSeed: 100, withRows: 0.4 },
  { start: reports, share: 0.1, perSeed: 100, withRows: 0.5, settings: LARGER },
  { start: windows, share: 0.1, perSeed: 25, withRows: 0.5 },
];
