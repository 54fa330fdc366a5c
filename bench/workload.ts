import { existsSync, readFileSync } from 'node:fs';

/** The same folder from bench/ and from the bundle in build/. */
export const ROOT = new URL('../', import.meta.url);

export interface WorkloadQuery {
  readonly name: string;
  readonly sql: string;
  /** DuckDB SQL that gives a row of parameters for each execution. */
  readonly parametersSql?: string;
  readonly writes: boolean;
}

/** A folder of bench/workloads. */
export interface Workload {
  readonly name: string;
  readonly generator: readonly string[];
  readonly tables: readonly { readonly name: string; readonly definition: string }[];
  readonly indexes: readonly string[];
  readonly queries: readonly WorkloadQuery[];
  /** Queries of other shapes over the same tables, which show whether a gain is general. */
  readonly variations: readonly WorkloadQuery[];
}

/** In these files a comment has a line to itself, and a statement ends its last line. */
function statementsOf(script: string): string[] {
  return script
    .replace(/^--.*$/gm, '')
    .split(/;\s*$/m)
    .map((statement) => statement.trim())
    .filter((statement) => statement !== '');
}

function parseQuery(section: string): WorkloadQuery {
  const [name] = section.split('\n');
  return {
    name: name.trim(),
    sql: statementsOf(section.slice(name.length)).join(';\n'),
    parametersSql: /^-- params:(.*)$/m.exec(section)?.[1].trim(),
    writes: /^-- writes\s*$/m.test(section),
  };
}

export function readWorkload(name: string): Workload {
  const urlOf = (file: string): URL => new URL(`bench/workloads/${name}/${file}`, ROOT);
  const read = (file: string): string => readFileSync(urlOf(file), 'utf8');
  const queriesIn = (file: string): WorkloadQuery[] =>
    read(file)
      .split(/^-- name:/m)
      .slice(1)
      .map(parseQuery);
  const schema = statementsOf(read('schema.sql'));
  return {
    name,
    generator: statementsOf(read('generate.sql')),
    tables: schema.flatMap((definition) => {
      const table = /^CREATE TABLE (\w+)/.exec(definition)?.[1];
      return table ? [{ name: table, definition }] : [];
    }),
    indexes: schema.filter((statement) => !statement.startsWith('CREATE TABLE')),
    queries: queriesIn('queries.sql'),
    variations: existsSync(urlOf('variations.sql')) ? queriesIn('variations.sql') : [],
  };
}
