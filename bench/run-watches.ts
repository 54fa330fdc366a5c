import { type Database, open } from 'morseldb';
import { makeDataset } from './dataset.js';
import { loadMorselDb } from './engines/morseldb.js';
import { formatRatio, formatTarget, formatTime, printHeading, printTable } from './report.js';
import { bestTime } from './timing.js';

const TARGET = 50;
/** The compiler takes about this many to optimise what runs once for each commit. */
const WARM_COMMITS = 2000;
const COMMITS = 1000;
/** Perspective gets fewer where this many would take too long. */
const PEER_SECONDS = 10;

/** The part of a view's configuration that is used here. */
interface View {
  readonly columns: string[];
  readonly group_by?: string[];
  readonly aggregates?: Record<string, string>;
  readonly sort?: [string, 'desc'][];
}

interface Watched {
  readonly name: string;
  readonly sql: string;
  /** The same as a view of Perspective's, which has no join. Its first rows are read, or all. */
  readonly view?: View;
  readonly firstRows?: number;
}

const WATCHES: readonly Watched[] = [
  {
    name: 'total',
    sql: 'SELECT sum(quantity * price::BIGINT) AS worth FROM positions',
    view: {
      group_by: ['one'],
      columns: ['worth'],
      aggregates: { worth: 'sum' },
    },
  },
  {
    name: 'grouping',
    sql: 'SELECT desk, count(*) AS n, sum(quantity) AS held FROM positions GROUP BY desk ORDER BY desk',
    view: { group_by: ['desk'], columns: ['id', 'quantity'], aggregates: { id: 'count', quantity: 'sum' } },
  },
  {
    name: 'grouped join',
    sql: `SELECT sector, sum(quantity) AS held FROM positions p JOIN instruments i ON i.id = p.instrument
      GROUP BY sector ORDER BY sector`,
  },
  {
    name: 'min and max',
    sql: 'SELECT instrument % 100 AS bucket, min(price) AS low, max(price) AS high FROM positions GROUP BY 1 ORDER BY 1',
    view: {
      group_by: ['bucket'],
      columns: ['price', 'high'],
      aggregates: { price: 'min', high: 'max' },
    },
  },
  {
    name: 'top 10',
    sql: 'SELECT id, quantity * price::BIGINT AS worth FROM positions ORDER BY worth DESC, id LIMIT 10',
    view: {
      columns: ['id', 'worth'],
      sort: [['worth', 'desc']],
    },
    firstRows: 10,
  },
];

interface Tick {
  readonly id: number;
  readonly quantity: number;
  readonly price: number;
}

/**
 * Each tick gives a row the highest price and worth so far. So it changes all five results, and each of them has to be
 * delivered.
 */
function tickAt(number: number, rowCount: number): Tick {
  return { id: 1 + ((number * 7919) % rowCount), quantity: 1001 + number, price: 100_001 + number };
}

/** The mean time of a tick in milliseconds, after the warm ones. */
async function timeTicks(apply: (number: number) => Promise<unknown>, seconds = Infinity): Promise<number> {
  const run = async (first: number, most: number, milliseconds: number): Promise<number> => {
    const start = performance.now();
    let count = 0;
    while (count < most && performance.now() - start < milliseconds) await apply(first + count++);
    return (performance.now() - start) / count;
  };
  await run(0, WARM_COMMITS, seconds * 200);
  return run(WARM_COMMITS, COMMITS, seconds * 1000);
}

interface Times {
  readonly again: number;
  readonly first: number;
  readonly tick: number;
}

/** The ticks are numbered from `firstTick`, so that they beat those of earlier measurements. */
async function timeWatches(
  db: Database,
  watches: readonly Watched[],
  rowCount: number,
  firstTick: number,
): Promise<Times> {
  const again = await bestTime(async () => {
    for (const { sql } of watches) await db.rows(sql);
  });
  const results: unknown[] = [];
  const stops: (() => void)[] = [];
  let [awaited, onAll, onError] = [0, (): void => {}, (_: unknown): void => {}];
  const allResults = (): Promise<void> =>
    new Promise((resolve, reject) => {
      [awaited, onAll, onError] = [watches.length, resolve, reject];
    });

  const start = performance.now();
  const firstResults = allResults();
  for (const [position, { sql }] of watches.entries()) {
    const onResult = (rows: unknown): void => {
      results[position] = rows;
      if (--awaited === 0) onAll();
    };
    stops.push(db.watch(sql, onResult, { as: 'rows', onError: (error) => onError(error) }));
  }
  await firstResults;
  const first = performance.now() - start;
  const tick = await timeTicks((number) => {
    const { id, quantity, price } = tickAt(firstTick + number, rowCount);
    const update = 'UPDATE positions SET quantity = ?, price = ? WHERE id = ?';
    return Promise.all([allResults(), db.exec(update, [quantity, price, id])]);
  });
  for (const stop of stops) stop();
  for (const [position, { name, sql }] of watches.entries())
    if (JSON.stringify(results[position]) !== JSON.stringify(await db.rows(sql))) throw new Error(`${name} is wrong`);
  return { again, first, tick };
}

/** The time from an update to the rows of every view, for each set of watches. */
async function timePerspective(positions: Uint8Array, rowCount: number, sets: readonly Watched[][]): Promise<number[]> {
  const { default: perspective } = await import('@finos/perspective');
  const table = await perspective.table(positions.slice().buffer, { index: 'id' });
  const times: number[] = [];
  for (const [round, watches] of sets.entries()) {
    const views = [];
    for (const { view, firstRows } of watches)
      if (view) views.push({ view: await table.view(view), window: firstRows ? { end_row: firstRows } : undefined });
    const readers = views.map(
      ({ view, window }) =>
        () =>
          view.to_json(window as never),
    );
    const apply = async (number: number): Promise<void> => {
      const { id, quantity, price } = tickAt(round * (WARM_COMMITS + COMMITS) + number, rowCount);
      await table.update([{ id, quantity, price, high: price, worth: quantity * price }]);
      for (const read of readers) await read();
    };
    times.push(views.length === watches.length ? await timeTicks(apply, PEER_SECONDS) : NaN);
    for (const { view } of views) await view.delete();
  }
  await table.delete();
  return times;
}

/** Watches on `positions`, from a one-row commit to their results, beside running them again and beside Perspective. */
export async function runWatches(scale: number, skipped: readonly string[]): Promise<void> {
  printHeading(
    `watches at scale ${scale}, on one thread: milliseconds from a one-row commit to the results as objects`,
  );
  const db = await open({ threads: 1 });
  await loadMorselDb(db, await makeDataset('live', scale));
  await db.exec(`CREATE TABLE instruments (id INTEGER PRIMARY KEY, sector VARCHAR);
    INSERT INTO instruments SELECT DISTINCT instrument, 'sector ' || instrument % 20 FROM positions`);
  // Merges that the load has left would otherwise run beside the first measurement.
  await db.exec('CHECKPOINT');
  const [{ rowCount }] = await db.rows<{ rowCount: number }>('SELECT count(*) AS "rowCount" FROM positions');
  // Perspective is far slower with computed columns, so it gets them ready-made.
  const positions = await db.ipc(
    'SELECT *, quantity * price::DOUBLE AS worth, instrument % 100 AS bucket, price AS high, 1 AS one FROM positions',
  );
  const sets = [
    { name: 'all five', watches: [...WATCHES] },
    { name: 'the four without a join', watches: WATCHES.filter(({ view }) => view) },
    ...WATCHES.map((watch) => ({ name: watch.name, watches: [watch] })),
  ];
  const times: Times[] = [];
  for (const [round, { watches }] of sets.entries())
    times.push(await timeWatches(db, watches, rowCount, round * (WARM_COMMITS + COMMITS)));
  await db.close();
  const watchSets = sets.map(({ watches }) => watches);
  const peer = skipped.includes('perspective') ? [] : await timePerspective(positions, rowCount, watchSets);

  printTable(
    [
      'watches',
      'run again',
      'first results',
      'commit to results',
      'against running again',
      'Perspective',
      'against it',
    ],
    times.map(({ again, first, tick }, round) => [
      sets[round].name,
      ...[again, first, tick].map(formatTime),
      round === 0 ? formatTarget(again / tick, TARGET) : formatRatio(again / tick),
      ...(peer[round] ? [formatTime(peer[round]), formatRatio(peer[round] / tick)] : []),
    ]),
  );
}
