import * as vg from '@uwdata/vgplot';
import { addBrushKeys, type Brush } from './brush-keys.js';
import { element } from './page.js';

type PlotElement = HTMLElement & { value: { interactors: Brush[] } };

export const filter = vg.Selection.crossfilter();

const compact = new Intl.NumberFormat('en', { notation: 'compact' }).format;
const WIDTH = 392;
const flights = (): unknown => vg.from('flights', { filterBy: filter });

function frame(height: number, width = WIDTH): unknown[] {
  return [
    vg.width(width),
    vg.height(height),
    vg.margins({ left: 40, right: 16, top: 8, bottom: 22 }),
    vg.xLabel(null),
    vg.yLabel(null),
    vg.yTickSize(0),
    vg.yTicks(4),
  ];
}

function card(title: string, content: HTMLElement, note: Node | string = ''): HTMLElement {
  return element('section', { className: 'card', ariaLabel: title }, element('h3', {}, title, note), content);
}

function formatBound(bound: number | Date): string {
  if (bound instanceof Date) return bound.toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
  return bound.toFixed(Math.abs(bound) < 100 ? 1 : 0);
}

function brushedCard(title: string, ...directives: unknown[]): HTMLElement {
  const plot = vg.plot(
    ...directives,
    vg.intervalX({ as: filter, pixelSize: 2 }),
    vg.yGrid(true),
    vg.yTickFormat(compact),
  );
  const [brush] = (plot as PlotElement).value.interactors;
  const range = element('output', {});
  filter.addEventListener('value', () => range.replaceChildren(brush.value?.map(formatBound).join(' to ') ?? ''));
  const brushed = card(title, plot, range);
  addBrushKeys(brushed, brush);
  return brushed;
}

function histogram(title: string, column: string, step: number, domain: number[]): HTMLElement {
  const bars = { x: vg.bin(column, { step }), y: vg.count(), fill: 'var(--accent)', insetLeft: 0.5, insetRight: 0.5 };
  return brushedCard(title, vg.rectY(flights(), { ...bars, clip: true }), vg.xDomain(domain), frame(150));
}

function days(): HTMLElement {
  // Mosaic would thin the line by M4, which it combines wrongly with pre-aggregated averages.
  const source = vg.from('flights', { filterBy: filter, optimize: false });
  const line = vg.lineY(source, { x: 'day', y: vg.avg('delay'), stroke: 'var(--second)', curve: 'monotone-x' });
  const chart = brushedCard(
    'Mean delay by day, in minutes',
    line,
    vg.xDomain(vg.Fixed),
    vg.xTickFormat('%b %-d'),
    frame(140, 1266),
  );
  chart.classList.add('wide');
  return chart;
}

function density(title: string, x: string, xDomain: number[]): HTMLElement {
  const plot = vg.plot(
    vg.raster(flights(), { x, y: 'delay', fill: '#e0662b', fillOpacity: 'density', pixelSize: 6, bandwidth: 4 }),
    vg.regressionY(flights(), { x, y: 'delay', stroke: 'var(--third)', clip: true }),
    vg.opacityScale('sqrt'),
    vg.xDomain(xDomain),
    vg.yDomain([-60, 120]),
    frame(224),
  );
  return card(title, plot);
}

function selectedFlights(): HTMLElement {
  const table = vg.table({
    from: 'flights',
    filterBy: filter,
    columns: ['date', 'origin', 'destination', 'delay'],
    format: { date: (date: Date) => date.toISOString().slice(0, 16).replace('T', ' ') },
    align: { origin: 'center', destination: 'center', date: 'center', delay: 'center' },
    height: 226,
  });
  table.tabIndex = 0;
  return card('The flights selected', table);
}

export function drawCards(): HTMLElement[] {
  return [
    histogram('Delay, in minutes', 'delay', 5, [-60, 180]),
    histogram('Hour of the day', 'hour', 0.5, [0, 24]),
    histogram('Distance, in miles', 'distance', 100, [0, 3000]),
    days(),
    density('Delay by hour, with its trend', 'hour', [0, 24]),
    density('Delay by distance, with its trend', 'distance', [0, 3000]),
    selectedFlights(),
  ];
}

export function drawMenu(label: string, column: string): HTMLElement {
  const menu = vg.menu({ label, from: 'flights', column, as: filter });
  menu.querySelector('select')?.setAttribute('aria-label', label);
  return menu;
}
