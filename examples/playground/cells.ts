import type { Reader } from 'morseldb';

export interface Column {
  readonly name: string;
  /** As SQL writes it. */
  readonly type: string;
}

/** Each value as SQL writes it, or `null`. */
export type Cells = (string | null)[];

/** Rows that are read a few at a time. */
export interface RowSource {
  readonly columns: readonly Column[];
  readonly rowCount: number;
  read(start: number, count: number): Promise<Cells[]>;
}

/** `read` cuts a value to this length, so that a page of huge values stays cheap. */
const MAX_CHARACTERS = 200;

export function isNumeric(type: string): boolean {
  return /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\))$/.test(type);
}

export function isNested(type: string): boolean {
  return /^(STRUCT|TUPLE|MAP|JSON)\b|\]$/.test(type);
}

/**
 * The rows of a query that gives the same ones each time. The engine writes their text, so every type is exact:
 * JavaScript has no value for the timestamp `infinity`, for nanoseconds or for a wide decimal.
 */
export async function queryRows(reader: Reader, sql: string): Promise<RowSource> {
  const { columns } = await reader.run(`FROM (${sql}) LIMIT 0`);
  const [{ rowCount }] = await reader.rows<{ rowCount: number }>(`SELECT count(*) AS rowCount FROM (${sql})`);
  const page = `SELECT left(COLUMNS(*)::VARCHAR, ${MAX_CHARACTERS}) FROM (FROM (${sql}) LIMIT ? OFFSET ?)`;
  return { columns, rowCount, read: (start, count) => reader.rows<Cells>(page, [count, start], { rowMode: 'array' }) };
}
