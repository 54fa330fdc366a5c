import * as vg from '@uwdata/vgplot';
import { open } from 'morseldb';
import { attach } from 'morseldb/mosaic';

const db = await open();
await db.exec('CREATE TABLE points AS SELECT x, y FROM range(10) a(x), range(10) b(y)');
attach(vg.coordinator(), db);

const filter = vg.Selection.crossfilter();
const data = () => vg.from('points', { filterBy: filter });
const bars = vg.plot(vg.rectY(data(), { x: vg.bin('x'), y: vg.count() }), vg.intervalX({ as: filter }));
const raster = vg.plot(vg.raster(data(), { x: 'x', y: 'y', fill: vg.count(), pixelSize: 20 }));
document.body.append(Object.assign(bars, { id: 'bars' }), raster);

const sumOf = (counts = []) => counts.reduce((sum, count) => sum + count, 0);
const pointsShown = () => ({
  bars: sumOf(bars.value.marks[0].data?.columns.y),
  raster: sumOf(raster.value.marks[0].grids?.columns.fill?.[0]),
});
Object.assign(window, { db, pointsShown });
