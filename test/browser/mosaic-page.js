import * as vg from '@uwdata/vgplot';
import { refresh } from '../../src/connectors/mosaic.js';

// The test answers the queries, so that it can put each to DuckDB as well.
const query = async (request) => Uint8Array.from((await window.ask(request)) ?? []);
const coordinator = vg.coordinator(new vg.Coordinator({ query }));

const filter = vg.Selection.crossfilter();
const data = () => vg.from('flights', { filterBy: filter });
const xy = { x: 'distance', y: 'delay' };
const input = { from: 'flights', as: filter };

const views = {
  delay: vg.plot(
    vg.rectY(data(), { x: vg.bin('delay'), y: vg.count() }),
    vg.intervalX({ as: filter }),
    vg.xDomain(vg.Fixed),
  ),
  months: vg.plot(
    vg.rectY(data(), { x: vg.bin('date', { interval: 'month' }), y: vg.avg('delay') }),
    vg.intervalX({ as: filter }),
    vg.xDomain(vg.Fixed),
  ),
  origins: vg.plot(
    vg.barX(data(), { y: 'origin', x: vg.sum('distance'), sort: { y: '-x', limit: 5 } }),
    vg.toggleY({ as: filter }),
  ),
  line: vg.plot(vg.lineY(vg.from('series'), { x: 'date', y: 'delay' }), vg.width(200)),
  area: vg.plot(vg.areaY(data(), { x: vg.dateMonthDay('date'), y: vg.stddev('delay') })),
  moving: vg.plot(
    vg.lineY(vg.from('series', { optimize: false }), {
      x: 'date',
      y: vg
        .avg('delay')
        .orderby('date')
        .frame(vg.frameRows([3, 3])),
    }),
  ),
  curve: vg.plot(vg.densityY(data(), { x: 'distance' })),
  raster: vg.plot(
    vg.raster(data(), { ...xy, fill: 'density', pixelSize: 8 }),
    vg.intervalXY({ as: filter }),
    vg.xyDomain(vg.Fixed),
  ),
  heatmap: vg.plot(vg.heatmap(data(), { ...xy, fill: 'density', pad: 0, interpolate: 'linear', pixelSize: 8 })),
  lines: vg.plot(vg.denseLine(vg.from('waves'), { x: 'x', y: 'y', z: 'z', fill: 'density', pixelSize: 20 })),
  hexagons: vg.plot(vg.hexbin(data(), { ...xy, fill: vg.count() })),
  regression: vg.plot(vg.regressionY(data(), xy)),
  errors: vg.plot(vg.errorbarY(data(), { x: 'origin', y: 'delay' })),
  menu: vg.menu({ ...input, column: 'origin' }),
  search: vg.search({ ...input, column: 'destination', type: 'contains' }),
  slider: vg.slider({ ...input, column: 'distance', select: 'interval' }),
  table: vg.table({ from: 'flights', filterBy: filter, height: 200 }),
};

for (const [id, view] of Object.entries(views)) document.body.append(Object.assign(view, { id }));

Object.assign(window, {
  refresh: () => refresh(coordinator),
  /** The sum of the bars that the histogram of delays was given. */
  flightsShown: () => views.delay.value.marks[0].data?.columns.y.reduce((sum, count) => sum + count, 0),
  isIdle: () => coordinator.manager.pendingResults.length === 0 && coordinator.manager.queue.isEmpty(),
});
