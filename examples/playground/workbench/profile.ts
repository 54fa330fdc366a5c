import { isNumeric } from '../cells.js';
import type { Result } from './result.js';

export interface Bar {
  readonly label: string;
  readonly count: number;
}

export interface Profile {
  readonly nulls: number;
  /** It is counted only where there is no histogram. */
  readonly distinct: number | null;
  readonly min: string | null;
  readonly max: string | null;
  /** Whether the bars are equal ranges, in order. Otherwise they are the commonest values. */
  readonly isHistogram: boolean;
  readonly bars: readonly Bar[];
}

interface Scale {
  /** The value `v` as a DOUBLE. */
  readonly sql: string;
  readonly isWhole: boolean;
}

type Ask = <Row>(sql: string, parameters?: number[]) => Promise<Row[]>;

const BINS = 20;
const COMMONEST = 5;

function textOf(sql: string): string {
  return `left(${sql}::VARCHAR, 100)`;
}

function scaleOf(type: string): Scale | undefined {
  if (isNumeric(type)) return { sql: 'v::DOUBLE', isWhole: /INT|,0\)/.test(type) };
  // Dates reach further than timestamps, and so than `epoch`.
  if (type === 'DATE') return { sql: "if(isfinite(v), v - DATE '1970-01-01', NULL)::DOUBLE", isWhole: true };
  return /^(TIME|INTERVAL)[^[]*$/.test(type) ? { sql: 'epoch(v)', isWhole: false } : undefined;
}

/** Infinities and NaN have no place on the scale, and show only in the range. */
async function histogram(ask: Ask, { sql, isWhole }: Scale): Promise<Bar[]> {
  const finite = `(SELECT v, ${sql} AS x FROM vals) WHERE isfinite(x)`;
  const [{ low, high }] = await ask<{ low: number | null; high: number }>(
    `SELECT min(x) AS low, max(x) AS high FROM ${finite}`,
  );
  if (low === null) return [];
  // Each bin of whole numbers spans as many of them as the next. To divide first keeps the widest range finite.
  const width = isWhole ? Math.ceil((high - low + 1) / BINS) : high / BINS - low / BINS || 1;
  const place = isWhole ? '(x - $1) / $2' : 'x / $2 - $1 / $2';
  const bins = await ask<{ bin: number; count: number; min: string; max: string }>(
    `SELECT least(floor(${place}), ${BINS - 1}) AS bin, count(*) AS count,
            min(v)::VARCHAR AS min, max(v)::VARCHAR AS max
     FROM ${finite} GROUP BY bin ORDER BY bin ASC`,
    [low, width],
  );
  return Array.from({ length: bins[bins.length - 1].bin + 1 }, (_, position) => {
    const { count = 0, min = '', max = '' } = bins.find(({ bin }) => bin === position) ?? {};
    return { label: min === max ? min : `${min} to ${max}`, count };
  });
}

function commonest(ask: Ask): Promise<Bar[]> {
  return ask(`
    SELECT ${textOf('v')} AS label, count
    FROM (SELECT v, count(*) AS count FROM vals WHERE v IS NOT NULL GROUP BY v ORDER BY count DESC, v ASC LIMIT ${COMMONEST})`);
}

/** It is exact, and over all the rows of the result. */
export async function profileOf(result: Result, column: number, signal?: AbortSignal): Promise<Profile> {
  const values = `WITH vals AS (SELECT #${column + 1} AS v ${result.sql})`;
  const ask: Ask = (sql, parameters) => result.snapshot.rows(`${values} ${sql}`, parameters, { signal });
  const scale = scaleOf(result.rows.columns[column].type);
  const [figures] = await ask<Omit<Profile, 'isHistogram' | 'bars'>>(`
    SELECT count(*) - count(v) AS nulls, ${scale ? 'NULL' : 'count(DISTINCT v)'} AS "distinct",
           ${textOf('min(v)')} AS min, ${textOf('max(v)')} AS max
    FROM vals`);
  return { ...figures, isHistogram: scale !== undefined, bars: await (scale ? histogram(ask, scale) : commonest(ask)) };
}
