import * as vg from '@uwdata/vgplot';
import { open } from 'morseldb';
import { attach } from 'morseldb/mosaic';
import { drawCards, drawMenu, filter } from './charts.js';
import { byId, fetchSample, showEngine } from './page.js';

const LOAD = `
  CREATE TABLE flights AS
  SELECT *, date::DATE AS day, hour(date) + minute(date) / 60 AS hour
  FROM 'flights.parquet'`;

interface Totals {
  readonly count: number | null;
  readonly mean: number | null;
  readonly late: number | null;
}

/** The three figures at the top. */
class Summary extends vg.MosaicClient {
  override query(where: Parameters<vg.MosaicClient['query']>[0]): ReturnType<vg.MosaicClient['query']> {
    const late = vg.avg(vg.sql`(delay >= 15)::INTEGER`);
    return vg.Query.from('flights')
      .select({ count: vg.count(), mean: vg.avg('delay'), late })
      .where(where ?? []);
  }

  override queryResult(totals: unknown): this {
    const [{ count, mean, late }] = totals as Iterable<Totals>;
    byId('count').textContent = (count ?? 0).toLocaleString('en');
    byId('mean').textContent = mean === null ? '–' : `${mean.toFixed(1)} min`;
    byId('late').textContent = late === null ? '–' : `${(100 * late).toFixed(1)}%`;
    return this;
  }
}

async function start(): Promise<string> {
  const progress = byId<HTMLProgressElement>('progress');
  const [db, file] = await Promise.all([open(), fetchSample('flights-3m.parquet')]);
  db.register('flights.parquet', file);
  await db.exec(LOAD, [], {
    onProgress: ({ bytesRead }) => progress.setAttribute('value', `${bytesRead / file.size}`),
  });
  const coordinator = vg.coordinator();
  coordinator.logger({ ...console, debug: () => {} });
  attach(coordinator, db);
  coordinator.connect(new Summary(filter));
  byId('controls').prepend(drawMenu('From', 'origin'), drawMenu('To', 'destination'));
  byId('cards').append(...drawCards());
  byId('reset').onclick = () => filter.reset();
  await showEngine(db);
  return 'Drag across a chart, or tab to it and use the arrow keys (Shift resizes).';
}

byId('status').textContent = await start().catch((error: Error) => error.message);
byId('progress').hidden = true;
