import { open } from 'morseldb';
import { byId, duration, messageOf, showEngine } from '../page.js';
import { Board } from './board.js';
import { Controls } from './controls.js';
import { Feed } from './feed.js';
import { openMarket } from './market.js';
import { Meter, type Reading } from './meter.js';
import { Panel } from './panel.js';
import { PANELS } from './queries.js';

const READ_EVERY_MS = 1000;

function showReading({ upsertsPerSecond, framesPerSecond, latency }: Reading): void {
  byId('upserts').textContent = Math.round(upsertsPerSecond).toLocaleString('en');
  byId('median').textContent = latency ? duration(latency.median) : '–';
  byId('worst').textContent = latency ? duration(latency.worst) : '–';
  byId('frames').textContent = `${Math.round(framesPerSecond)}`;
}

async function start(): Promise<void> {
  let controls: Controls | undefined;
  function fail(error: unknown): void {
    byId('error').textContent = `The board has paused: ${messageOf(error)}`;
    controls?.setPaused(true);
  }

  byId('step').textContent = 'Making a million positions…';
  const db = await open();
  // A write from the browser's console shows on the board like any other.
  Object.assign(globalThis, { db });
  await openMarket(db);
  const meter = new Meter();
  const feed = await Feed.create(db, meter, fail);
  const panels = PANELS.map((spec) => new Panel(spec));
  const board = new Board(db, panels, (version) => meter.shown(version), fail);
  await board.reaches(0);
  byId('cards').append(...panels.map((panel) => panel.element));
  controls = new Controls(db, feed, board);
  await showEngine(db);
  // The first reading is not to count the time that starting took.
  meter.read();
  setInterval(() => {
    showReading(meter.read());
    void showEngine(db);
  }, READ_EVERY_MS);
}

try {
  await start();
} catch (error) {
  byId('error').textContent = `The board could not start: ${messageOf(error)}`;
}
byId('loading').hidden = true;
