import type { CallOptions, Database, Parameters, RowsOptions, RunResult, Snapshot } from 'morseldb';
import { type Column, queryRows, type RowSource } from '../cells.js';
import type { Position } from '../grid.js';
import type { Pipeline } from './pipelines.js';
import { quoted } from './sql-text.js';

const NAME = 'playground result';
const TABLE = `temp.${quoted(NAME)}`;

/** With these, `rows` and `run` round no value. */
export const EXACT = { rowMode: 'array', decimals: 'string', timestamps: 'string' } satisfies RowsOptions;

export interface Value {
  readonly column: Column;
  /** As SQL writes it. */
  readonly text: string | null;
  /** As `rows` gives it. */
  readonly content: unknown;
}

/**
 * A statement's rows, held in the engine. So the grid, the profiles and a download all see the same ones, and the
 * statement runs once. They are put in a temporary table that is dropped at once, and lives on only in a snapshot.
 */
export class Result {
  /** What `ofQuery` puts before the query, as one line. */
  static readonly PREFIX = `EXPLAIN (ANALYZE, FORMAT JSON) CREATE TEMP TABLE ${quoted(NAME)} AS\n`;
  /** Gives the rows, on `snapshot`. */
  readonly sql = `FROM ${TABLE}`;

  private constructor(
    readonly snapshot: Snapshot,
    readonly rows: RowSource,
    readonly pipelines?: readonly Pipeline[],
  ) {}

  static async ofQuery(db: Database, query: string, parameters: Parameters, options: CallOptions): Promise<Result> {
    const [{ plan }] = await db.rows<{ plan: string }>(Result.PREFIX + query, parameters, options);
    // To the user, the write to this table is the result.
    return Result.take(db, JSON.parse(plan.replace(`"Insert into temp.${NAME}"`, '"Result"')).pipelines);
  }

  /** For rows that no table can be made from, as those of `RETURNING` or `EXPLAIN`. They were read with `EXACT`. */
  static async ofRows(db: Database, { columns, rows }: RunResult<unknown[]>): Promise<Result> {
    // The type of a bare NULL has a keyword for its name.
    const items = columns.map(({ name, type }) => `NULL::${type === 'NULL' ? quoted(type) : type} AS ${quoted(name)}`);
    await db.transaction(async (tx) => {
      await tx.exec(`CREATE TEMP TABLE ${quoted(NAME)} AS SELECT ${items.join(', ')} LIMIT 0`);
      // Repeated names have been given suffixes.
      const made = await tx.run(`FROM ${TABLE}`);
      const data = made.columns.map(({ name }, at) => [name, rows.map((row) => row[at])]);
      await tx.insert({ schema: 'temp', name: NAME }, Object.fromEntries(data));
    });
    return Result.take(db);
  }

  private static async take(db: Database, pipelines?: readonly Pipeline[]): Promise<Result> {
    const snapshot = db.snapshot();
    try {
      await db.exec(`DROP TABLE ${TABLE}`);
      return new Result(snapshot, await queryRows(snapshot, `FROM ${TABLE}`), pipelines);
    } catch (error) {
      snapshot.close();
      throw error;
    }
  }

  /** One value, uncut. */
  async valueAt({ row, column }: Position): Promise<Value> {
    const sql = `SELECT v::VARCHAR, v FROM (SELECT #${column + 1} AS v ${this.sql} LIMIT 1 OFFSET ?)`;
    const [[text, content]] = await this.snapshot.rows<[string | null, unknown]>(sql, [row], EXACT);
    return { column: this.rows.columns[column], text, content };
  }

  close(): void {
    this.snapshot.close();
  }
}
