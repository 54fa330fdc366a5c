import { Selection } from '@uwdata/mosaic-core';
import { type Database, open } from 'morseldb';
import { byId, messageOf, showEngine } from '../page.js';
import { AirportMenu } from './airport-menu.js';
import { AirportSearch } from './airport-search.js';
import { DELAY, DISTANCE, TIME } from './axes.js';
import { BusiestAirports } from './busiest-airports.js';
import { coordinatorFor } from './coordinator.js';
import { DayChart } from './day-chart.js';
import { FlightTable } from './flight-table.js';
import { HeatMap } from './heat-map.js';
import { Histogram } from './histogram.js';
import { type Airport, load } from './load.js';
import { Summary } from './summary.js';

const MEMORY_EVERY_MS = 500;

function showError(error: unknown): void {
  byId('error').textContent = messageOf(error);
}

function drawDashboard(db: Database, airports: readonly Airport[]): void {
  const coordinator = coordinatorFor(db, showError);
  const selection = Selection.crossfilter();
  const from = new AirportMenu('From', 'origin', airports, selection);
  const to = new AirportMenu('To', 'destination', airports, selection);
  const search = new AirportSearch(airports, selection);
  const summary = new Summary(selection);
  const cards = [
    new Histogram('Delay, in minutes', DELAY, selection),
    new Histogram('Time of day', TIME, selection),
    new Histogram('Distance, in miles', DISTANCE, selection),
    new DayChart(selection),
    new HeatMap('Delay by time of day, with its mean', TIME, selection),
    new HeatMap('Delay by distance, with its mean', DISTANCE, selection),
    new BusiestAirports(from, selection),
    new FlightTable(db, selection),
  ];
  byId('top-line').append(summary.element);
  byId('controls').prepend(from.element, to.element, search.element);
  byId('controls').hidden = false;
  byId('cards').append(...cards.map((card) => card.element));
  for (const view of [summary, ...cards]) coordinator.connect(view);
  byId('reset').onclick = () => {
    byId('error').textContent = '';
    // The selection does not know of words that are still being typed.
    search.reset();
    selection.reset();
    // Or the brush that moved last would go on reading what was pre-aggregated under the old filters.
    coordinator.preaggregator.clear();
  };
}

async function start(): Promise<void> {
  byId('step').textContent = 'Loading three million flights…';
  const db = await open();
  // After a write from the browser's console, `attach` redraws the page.
  Object.assign(globalThis, { db });
  setInterval(() => showEngine(db), MEMORY_EVERY_MS);
  const airports = await load(db, (share) => byId('progress').setAttribute('value', `${share}`));
  drawDashboard(db, airports);
}

try {
  await start();
} catch (error) {
  showError(`The dashboard could not start: ${messageOf(error)}`);
}
byId('loading').hidden = true;
