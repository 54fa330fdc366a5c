import { quoted, TYPES, typeNamed } from './types.js';

const ROW_COUNTS = [0, 1, 3, 8, 8, 20, 20, 20, 45, 45];

/** A column draws its values in a way of its own: with or without NULLs, extremes and skew. */
function valueSource(random, type, isNullable) {
  const nulls = isNullable ? random.pick([0, 0.1, 0.1, 0.1, 0.3, 0.3, 0.6, 1]) : 0;
  const extremes = random.pick([0, 0, 0.15]);
  const skew = random.pick([0, 0, 0.7]);
  return () => {
    if (random.chance(nulls)) return null;
    if (random.chance(skew)) return type.usual[0];
    return random.pick(random.chance(extremes) ? type.extreme : type.usual);
  };
}

function randomRows(random, columns, key) {
  const sources = columns.map((column) => valueSource(random, column.type, !key.includes(column)));
  const rows = Array.from({ length: random.pick(ROW_COUNTS) }, () => sources.map((source) => source()));
  const keyOf = (row) => JSON.stringify(key.map((column) => row[columns.indexOf(column)].replace('-0.0', '0')));
  return key.length === 0 ? rows : [...new Map(rows.map((row) => [keyOf(row), row])).values()];
}

function randomTable(random, name, types) {
  const columns = random.list(2, 6, (index) => ({ name: `c${index}`, type: random.pick(types) }));
  // DuckDB has no index on an INTERVAL or a nested type.
  const indexable = columns.filter(({ type }) => !['span', 'list', 'struct', 'map'].includes(type.family));
  const someColumns = () => random.shuffled(indexable).slice(0, random.between(1, 3));
  const names = (list) => list.map((column) => column.name).join(', ');
  const key = random.chance(0.6) ? someColumns() : [];
  const indexes = random.list(0, 3, someColumns).filter((index) => index.length > 0);

  const rows = randomRows(random, columns, key).map((row) => `(${row.map(quoted).join(', ')})`);
  const writes = indexes.map((index, number) => `CREATE INDEX ${name}_${number} ON ${name} (${names(index)})`);
  const rowCount = rows.length;
  while (rows.length > 0) writes.push(`INSERT INTO ${name} VALUES ${rows.splice(0, random.between(1, 30)).join(', ')}`);
  const definitions = columns.map((column) => `${column.name} ${column.type.name}`);
  if (key.length > 0) definitions.push(`PRIMARY KEY (${names(key)})`);
  return {
    name,
    columns,
    rowCount,
    key,
    indexes: key.length > 0 ? [key, ...indexes] : indexes,
    // Shuffled, so that an index is built over some rowsets and kept up for the others.
    statements: [`CREATE TABLE ${name} (${definitions.join(', ')})`, ...random.shuffled(writes)],
  };
}

/** A few tables over a few types, so that their columns can be joined. */
export function randomSchema(random) {
  const types = [typeNamed('INTEGER'), ...random.shuffled(TYPES).slice(0, random.between(2, 5))];
  return random.list(3, 4, (index) => randomTable(random, `t${index}`, types));
}
