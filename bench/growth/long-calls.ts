import type { CallOptions, Database } from 'morseldb';
import { keyedRows } from './keys.js';

export interface LongCall {
  readonly run: string | ((options: CallOptions) => Promise<unknown>);
  /** Before each run, and not measured. */
  readonly before?: string;
}

const LONG_TEXT_BYTES = 100_000;
const ROWS_PER_LONG_TEXT = 1000;
const EMPTY_KEYED = 'CREATE OR REPLACE TABLE w (id BIGINT, k BIGINT PRIMARY KEY)';
const EMPTY = 'CREATE OR REPLACE TABLE w (id BIGINT, k BIGINT, s VARCHAR)';
const BY_HASH = "SET join_method = 'hash'";

/** Makes their tables and files. */
export async function prepareLongCalls(db: Database, rows: number): Promise<Record<string, LongCall>> {
  await db.exec(`
    CREATE TABLE t AS SELECT *, 'name ' || k AS s FROM (${keyedRows('shuffled', rows)});
    CREATE TABLE same AS ${keyedRows('equal', rows)};
    CREATE TABLE long AS SELECT range AS id, repeat('ab ', ${LONG_TEXT_BYTES} // 3) || range AS s
      FROM range(${Math.ceil(rows / ROWS_PER_LONG_TEXT)})`);
  const objects = await db.rows('FROM t');
  const arrow = await db.query('FROM t');
  const file = (line: (row: (typeof objects)[number]) => string): Uint8Array =>
    new TextEncoder().encode(objects.map(line).join('\n'));
  db.register(
    't.csv',
    file(({ id, k, s }) => `${id},${k},${s}`),
  );
  db.register(
    't.json',
    file((row) => JSON.stringify(row)),
  );
  const fourParts = [0, 1, 2, 3].map((part) => `INSERT INTO w SELECT id, k FROM t WHERE id % 4 = ${part}`).join(';');
  return {
    'load, by key': { before: EMPTY_KEYED, run: 'INSERT INTO w SELECT id, k FROM t' },
    'load of objects': { before: EMPTY, run: (options) => db.insert('w', objects, options) },
    'load of Arrow': { before: EMPTY, run: (options) => db.insert('w', arrow, options) },
    'load of CSV': { before: EMPTY, run: "COPY w FROM 't.csv'" },
    'load of JSON': { before: EMPTY, run: "INSERT INTO w FROM 't.json'" },
    update: { before: `${EMPTY_KEYED}; INSERT INTO w SELECT k, id FROM t`, run: 'UPDATE w SET id = id + 1' },
    'index build': { before: `${EMPTY}; INSERT INTO w FROM t`, run: 'CREATE INDEX by_s ON w (s)' },
    compaction: { before: `${EMPTY_KEYED}; ${fourParts}`, run: 'CHECKPOINT' },
    'result as objects': { run: (options) => db.rows('FROM t', [], options) },
    'result as IPC': { run: (options) => db.ipc('FROM t', [], options) },
    sort: { run: 'FROM t ORDER BY k' },
    'sort by text': { run: 'FROM t ORDER BY s' },
    'hash join': { before: BY_HASH, run: 'SELECT sum(b.id) FROM t a JOIN t b ON a.s = b.s' },
    'hash join, equal keys': {
      before: BY_HASH,
      run: 'SELECT sum(b.id) FROM (FROM t UNION ALL FROM t) a JOIN same b ON a.k = b.k',
    },
    'hash join, no pair passes': {
      before: BY_HASH,
      run: `SELECT count(*) FROM same a ANTI JOIN (FROM same LIMIT 16) b ON a.k = b.k AND a.id + b.id < 0`,
    },
    grouping: { run: 'SELECT s, sum(id) FROM t GROUP BY s' },
    'count of distinct': { run: 'SELECT count(DISTINCT s) FROM t' },
    quantiles: { run: 'SELECT median(k), quantile_disc(s, 0.9), mode(k) FROM t' },
    'ordered string_agg': { run: "SELECT length(string_agg(s, ',' ORDER BY k)) FROM t" },
    window: { run: 'SELECT rank() OVER w, max(id) OVER (w ROWS 1000 PRECEDING) FROM t WINDOW w AS (ORDER BY k)' },
    'window, equal keys': { run: 'SELECT sum(id) OVER (ORDER BY k), median(id) OVER (PARTITION BY k) FROM same' },
    'moving median': { run: `SELECT median(k) OVER (ORDER BY id ROWS 1000 PRECEDING) FROM t` },
    'long texts, load': { before: 'DROP TABLE IF EXISTS w', run: 'CREATE TABLE w AS FROM long' },
    'long texts, LIKE': { run: "SELECT count(*) FROM long WHERE s LIKE '%a_c%'" },
    'long texts, functions': { run: "SELECT max(length(replace(upper(s), 'A', 'x'))) FROM long" },
    'long texts, sort': { run: 'SELECT id FROM long ORDER BY s' },
    'long texts, grouping': { run: 'SELECT count(*) FROM long GROUP BY s' },
  };
}
