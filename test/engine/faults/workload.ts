import { tableFromArrays, tableToIPC } from 'apache-arrow';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { sequence } from '../../pipeline/support.js';

/** `t` has three rowsets, so a fourth makes its commit merge them. Its labels are too long to be held in place. */
export function setupOf(rows) {
  const part = (first) => `INSERT INTO t
    SELECT i, i % 7, i * 7919 % ${rows}, CASE WHEN i % 11 > 0 THEN 'a label that is long ' || i % 13 END, 'a note on row number ' || i
    FROM range(${first}, ${rows}, 3) r(i)`;
  return `CREATE TABLE t (id INTEGER PRIMARY KEY, kind INTEGER, amount BIGINT, label VARCHAR, note VARCHAR);
    CREATE INDEX by_kind ON t (kind, amount); ${[0, 1, 2].map(part).join('; ')}; DELETE FROM t WHERE id % 50 = 9`;
}

export const CONTENTS = 'SELECT * FROM t ORDER BY id';
const JOIN = 'SELECT a.id, b.note FROM t a LEFT JOIN t b ON b.id = a.id AND b.kind <> 2 ORDER BY 1';

/** Each has a total order. `method` is forced, and `shows` is in its plan. */
export const QUERIES = {
  'an index join': { sql: JOIN, method: 'index', shows: 'IndexNestedLoopJoin' },
  'a merge join': { sql: JOIN, method: 'merge', shows: 'MergeJoin' },
  'a hash join': { sql: JOIN, method: 'hash', shows: 'HashJoin' },
  'a full join on text': {
    sql: 'SELECT a.id, b.id FROM t a FULL JOIN (FROM t WHERE kind = 1) b ON a.note = b.note ORDER BY 1, 2',
    shows: 'HashJoin',
  },
  'a block nested loop': {
    sql: 'SELECT a.id, b.id FROM t a JOIN (FROM t WHERE id < 4) b ON a.kind + b.kind < 2 ORDER BY 1, 2',
    shows: 'NestedLoop',
  },
  'a filtered scan': {
    sql: `SELECT id, upper(note) FROM t WHERE label LIKE '%long 1%' AND kind IN (1, 2, 5) AND amount > 3
      AND 'a label that is long 1' IN ('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'a label that is long 1') ORDER BY 1`,
  },
  aggregates: {
    sql: `SELECT label, count(DISTINCT kind), sum(amount)::BIGINT, max(note), median(id), string_agg(note, ',' ORDER BY id)
      FROM t GROUP BY 1 ORDER BY 1`,
  },
  'a partitioned grouping': {
    sql: 'SELECT amount, max(note) FROM t GROUP BY 1 ORDER BY 1',
    settings: 'SET morsel_rows = 32; SET chunk_rows = 16',
  },
  'grouping sets': { sql: 'SELECT kind, id % 40 AS part, count(*) FROM t GROUP BY ROLLUP (kind, part) ORDER BY 1, 2' },
  windows: {
    sql: `SELECT id, rank() OVER w, lag(note) OVER w, min(amount) OVER (w ROWS 3 PRECEDING)
      FROM t WINDOW w AS (PARTITION BY label ORDER BY id) ORDER BY 1`,
  },
  'the first of each group': {
    sql: 'SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY label ORDER BY amount, id) <= 2 ORDER BY 1',
  },
  'nested values': {
    sql: `SELECT s.kind, [id, amount::INTEGER] AS l, list_transform([s.note, label], lambda x: upper(x))
      FROM (SELECT *, {kind: kind, note: note} AS s FROM t) ORDER BY s, l`,
  },
  'JSON, labels and wide numbers': {
    sql: `SELECT to_json({n: note, k: [kind]}) ->> '$.k[0]' AS k, (kind % 2)::VARCHAR::ENUM('1', '0') AS e,
        max(~id::UHUGEINT)::VARCHAR, sum(amount::UBIGINT::HUGEINT)::VARCHAR, min(make_timestamp_ns(amount))::VARCHAR,
        max(MAP {note: id::USMALLINT})::VARCHAR
      FROM t GROUP BY 1, 2 ORDER BY 2, 1`,
  },
  'a recursion': {
    sql: `WITH RECURSIVE r(n, text) AS (SELECT 1, '' UNION SELECT id, note FROM r JOIN t ON id // 6 = n) FROM r ORDER BY 1, 2`,
  },
  'a recursion with a key': {
    sql: `WITH RECURSIVE r(k, n, text) USING KEY (k, max(n), max(text)) AS (SELECT kind, 0, note FROM t
      UNION SELECT k, r.n + 1, s.text || '!' FROM r JOIN recurring.r s USING (k) WHERE r.n < 2) FROM r ORDER BY 1`,
  },
  'an ASOF join': {
    sql: 'SELECT a.id, b.note FROM t a ASOF LEFT JOIN t b ON a.kind = b.kind AND a.amount > b.id ORDER BY 1',
    shows: 'RangeJoin',
  },
  'a pivot and its reverse': {
    sql: `FROM (UNPIVOT (PIVOT (SELECT label, kind, note FROM t) ON kind USING max(note)) ON COLUMNS(* EXCLUDE label)) ORDER BY 1, 2`,
  },
  'a sample': { sql: 'SELECT count(*), count(DISTINCT note) FROM (FROM t USING SAMPLE 20 ROWS)' },
  'windows with orders of their own': {
    sql: `SELECT id, rank(ORDER BY label) OVER w, string_agg(note ORDER BY amount, id) OVER w, fill(nullif(id, 7)) OVER w
      FROM t WINDOW w AS (ORDER BY id ROWS 3 PRECEDING) ORDER BY 1`,
  },
  'a sort': { sql: 'SELECT note FROM t ORDER BY label DESC, note' },
  'a top n': { sql: 'SELECT id, note FROM t ORDER BY amount DESC, id LIMIT 5' },
  subqueries: {
    sql: `SELECT id, (SELECT max(b.id) FROM t b WHERE b.kind = a.kind) FROM t a
      WHERE id NOT IN (SELECT amount FROM t WHERE kind = 3) AND EXISTS (FROM t b WHERE b.amount = a.id) ORDER BY 1`,
  },
  'set operations on a shared query': {
    sql: `WITH c AS (SELECT label, max(note) AS note FROM t GROUP BY 1)
      SELECT label FROM c UNION SELECT note FROM c EXCEPT SELECT note FROM t WHERE kind = 0 ORDER BY 1`,
  },
};

// Half of them are in the table already.
const ids = sequence(60, 170);
const records = ids.map((id) => ({ id, kind: id % 3, note: `a loaded note, with "${id}"` }));
const column = (name) => records.map((record) => record[name]);
const arrow = tableFromArrays({
  id: Int32Array.from(ids),
  kind: Int32Array.from(column('kind')),
  note: column('note'),
});

export const FILES = {
  'new.csv': `id,kind,note\n${records.map(({ id, kind, note }) => `${id},${kind},"${note.replaceAll('"', '""')}"\n`).join('')}`,
  'new.json': JSON.stringify(records),
  'new.arrow': tableToIPC(arrow, 'file'),
  'new.parquet': new Uint8Array(
    parquetWriteBuffer({ columnData: ['id', 'kind', 'note'].map((name) => ({ name, data: column(name) })) }),
  ),
};

const loadOf = (source) => `INSERT OR IGNORE INTO t (id, kind, note) SELECT * FROM ${source}`;
const oracle = loadOf(`(SELECT i, i % 3, 'a loaded note, with "' || i || '"' FROM range(170, 230) r(i))`);

/** A write is `sql`, or `data` for `insert`. DuckDB does the same by `oracle`, if there is one. */
export const WRITES = {
  ...Object.fromEntries(Object.keys(FILES).map((name) => [`a load of ${name}`, { sql: loadOf(`'${name}'`), oracle }])),
  'a load of an Arrow table': { data: arrow, oracle },
  'a load of rows': { data: records, oracle },
  'an upsert': {
    sql: `INSERT INTO t SELECT i, 1, i, 'x', 'y' FROM range(170, 230) r(i)
      ON CONFLICT (id) DO UPDATE SET note = note || excluded.note RETURNING id`,
  },
  'an update': { sql: "UPDATE t SET amount = amount + 1, label = label || '!' WHERE kind < 3" },
  'a delete': { sql: 'DELETE FROM t WHERE kind IN (SELECT kind FROM t WHERE id < 5)' },
  'a transaction': { sql: 'BEGIN; DELETE FROM t WHERE kind = 1; UPDATE t SET amount = 0 WHERE id < 9; COMMIT' },
  'a replaced table': { sql: 'CREATE OR REPLACE TABLE t AS SELECT * FROM t WHERE kind > 1' },
  'an index build': { sql: 'CREATE UNIQUE INDEX by_note ON t (note)' },
  'an added column': { sql: "ALTER TABLE t ADD COLUMN extra VARCHAR DEFAULT 'a default that is long'" },
  'a merge': {
    sql: `MERGE INTO t USING range(170, 230) r(id) USING (id) WHEN MATCHED AND kind = 1 THEN DELETE
      WHEN MATCHED THEN UPDATE SET note = note || '!' WHEN NOT MATCHED THEN INSERT (id) VALUES (id)`,
  },
  'a change of type': {
    sql: 'ALTER TABLE t ALTER label TYPE INTEGER USING length(note)',
    oracle: 'DROP INDEX by_kind; ALTER TABLE t ALTER label TYPE INTEGER USING length(note)',
  },
  'writes under constraints': {
    sql: `BEGIN; CREATE SEQUENCE s; CREATE TABLE c (id INTEGER REFERENCES t CHECK (id < 50), twice AS (id * 2));
      INSERT INTO c SELECT nextval('s') FROM range(8); DELETE FROM t WHERE id > 8; DROP TABLE c; DROP SEQUENCE s; COMMIT`,
  },
  'a checkpoint': { sql: 'CHECKPOINT' },
};

export const NESTED_ROWS = ids.map((id) => ({
  tags: id % 5 ? [`a tag that is long ${id}`, null] : null,
  who: { id, scores: new Map([[`k${id}`, [id / 8]]]) },
}));

/** Each makes the table `copy` from those rows, which are also an Arrow `table` and a Parquet file at `path`. */
export const NESTED_CALLS = {
  'a load of nested rows': (db, _, options) => db.insert('copy', NESTED_ROWS, { ...options, create: true }),
  'a load of nested Arrow': (db, { table }, options) => db.insert('copy', table, { ...options, create: true }),
  'a round trip through nested Parquet': (db, { path }, options) =>
    db.exec(`COPY n TO '${path}'; CREATE TABLE copy AS FROM '${path}'`, [], options),
  'a nested parameter and result': async (db, _, options) => {
    const table = await db.query('SELECT r.* FROM (SELECT unnest(?) AS r)', [NESTED_ROWS], options);
    return db.insert('copy', table, { ...options, create: true });
  },
};
