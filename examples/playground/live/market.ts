import type { Database } from 'morseldb';

const POSITIONS = 1_000_000;
const INSTRUMENTS = 400;
const SECTORS = [
  'Consumer',
  'Energy',
  'Finance',
  'Health',
  'Industry',
  'Materials',
  'Property',
  'Software',
  'Telecom',
  'Utilities',
];
/** The first positions are this many times as large as the others. They trade more often, which keeps the top 10 moving. */
const LARGE = { positions: 1000, factor: 50, shareOfTrades: 0.02 };
/** The market rises and falls once in this time. */
const CYCLE_MS = 60_000;

// Money is in whole dollars, so the board can show every digit of every sum.
const TABLES = `
  CREATE TABLE instruments (id INTEGER PRIMARY KEY, symbol VARCHAR NOT NULL, sector VARCHAR NOT NULL);
  CREATE TABLE positions (id INTEGER PRIMARY KEY, instrument INTEGER NOT NULL, cost INTEGER NOT NULL, value INTEGER NOT NULL)`;

/** Rows of `positions`, as columns. That is the cheapest form for `insert`. */
export type Trades = Record<'id' | 'instrument' | 'cost' | 'value', Int32Array>;

/** A random number around 0, with a standard deviation of 1. */
function noise(): number {
  return 2 * (Math.random() + Math.random() + Math.random() - 1.5);
}

/** Three letters that look random, and differ for each instrument. */
function symbolOf(instrument: number): string {
  const digits = ((7919 * (instrument + 1)) % 26 ** 3).toString(26).padStart(3, '0');
  return Array.from(digits, (digit) => String.fromCharCode(65 + Number.parseInt(digit, 26))).join('');
}

function tradesOf(id: Int32Array, returnOf: (sector: number) => number): Trades {
  const instrument = id.map((position) => position % INSTRUMENTS);
  const cost = id.map((position) => (1000 + 9000 * Math.random()) * (position < LARGE.positions ? LARGE.factor : 1));
  const value = cost.map((paid, row) => Math.round(paid * (1 + returnOf(instrument[row] % SECTORS.length))));
  return { id, instrument, cost, value };
}

/** Gives random positions a new cost and value. Each sector follows the market's cycle with a lag of its own. */
export function randomTrades(count: number): Trades {
  const ids = new Int32Array(count).map(
    () => Math.random() * (Math.random() < LARGE.shareOfTrades ? LARGE.positions : POSITIONS),
  );
  const phase = (2 * Math.PI * performance.now()) / CYCLE_MS;
  return tradesOf(ids, (sector) => 0.12 * Math.sin(phase - sector / 12) + 0.015 * noise());
}

function* firstPositions(): Generator<Trades> {
  const batch = 50_000;
  for (let first = 0; first < POSITIONS; first += batch)
    yield tradesOf(
      new Int32Array(batch).map((_, row) => first + row),
      (sector) => (4.5 - sector) / 200 + 0.05 * noise(),
    );
}

/** Makes the tables `instruments` and `positions`, with made-up rows. */
export async function openMarket(db: Database): Promise<void> {
  await db.exec(TABLES);
  const instrument = (id: number): object => ({ id, symbol: symbolOf(id), sector: SECTORS[id % SECTORS.length] });
  await db.insert(
    'instruments',
    Array.from({ length: INSTRUMENTS }, (_, id) => instrument(id)),
  );
  await db.insert('positions', firstPositions());
}
