import { counted, duration, element } from '../page.js';

interface Driver {
  readonly rows: number;
  readonly milliseconds: number;
  readonly counters: Readonly<Record<string, number>>;
}

interface Operator {
  readonly title: string;
  /** One for each thread that ran it. */
  readonly drivers: readonly Driver[];
}

/** From `EXPLAIN (ANALYZE, FORMAT JSON)`. */
export interface Pipeline {
  readonly after: readonly number[];
  readonly operators: readonly Operator[];
}

/** More blocks than this would be thinner than a pixel. */
const MAX_BLOCKS = 100;
const SVG = 'http://www.w3.org/2000/svg';

function total({ drivers }: Operator, value: (driver: Driver) => number): number {
  return drivers.reduce((sum, driver) => sum + value(driver), 0);
}

function timeOf(operator: Operator): number {
  return total(operator, ({ milliseconds }) => milliseconds);
}

/** A line whose bar is the operator's time against the slowest's. It opens to show the counters. */
function drawOperator(operator: Operator, longest: number): HTMLElement {
  const [name, ...rest] = operator.title.split(' ');
  const rows = total(operator, ({ rows }) => rows);
  const summary = element(
    'summary',
    {},
    element('span', { className: 'title' }, element('b', {}, name), ` ${rest.join(' ')}`),
    element('span', {}, rows > 0 ? counted(rows, 'row') : ''),
    element('span', {}, duration(timeOf(operator))),
  );
  summary.style.setProperty('--share', `${(100 * timeOf(operator)) / longest}%`);
  const names = new Set(operator.drivers.flatMap(({ counters }) => Object.keys(counters)));
  const counts = [...names].map(
    (counter) => `${counter}: ${total(operator, ({ counters }) => counters[counter] ?? 0).toLocaleString('en')}`,
  );
  return element('details', {}, summary, element('p', {}, [operator.title, ...counts].join(' · ')));
}

function drawLanes(source: Operator | undefined): HTMLElement[] {
  const morsels = source?.drivers.map(({ counters }) => counters.morsels ?? 0) ?? [];
  const most = Math.max(0, ...morsels);
  if (most === 0) return [];
  const scale = Math.min(1, MAX_BLOCKS / most);
  return morsels.map((count, thread) => {
    const blocks = element('div', {}, ...Array.from({ length: Math.round(count * scale) }, () => element('i', {})));
    blocks.style.setProperty('--most', `${Math.round(most * scale)}`);
    return element('div', { className: 'lane' }, `thread ${thread + 1}`, blocks, counted(count, 'morsel'));
  });
}

/** An arc from each pipeline to those that wait for it. */
function drawArcs(pipelines: readonly Pipeline[], cards: readonly HTMLElement[]): string {
  const arcs = pipelines.flatMap(({ after }, position) =>
    after.map((earlier) => {
      const from = cards[earlier].offsetTop + cards[earlier].offsetHeight - 12;
      const to = cards[position].offsetTop + 13;
      const bend = Math.max(-4, 20 - 10 * (position - earlier));
      return `M24 ${from} C${bend} ${from} ${bend} ${to} 23 ${to} m-4 -3 l4 3 l-4 3`;
    }),
  );
  return arcs.join(' ');
}

export function drawPipelines(pipelines: readonly Pipeline[]): Element[] {
  const longest = Math.max(0.01, ...pipelines.flatMap(({ operators }) => operators.map(timeOf)));
  const cards = pipelines.map(({ after, operators }, position) => {
    const waits = after.length > 0 ? `, after ${after.map((earlier) => earlier + 1).join(' and ')}` : '';
    const threads = element('span', {}, counted(operators[0]?.drivers.length ?? 0, 'thread'));
    return element(
      'section',
      { className: 'pipeline' },
      element('h3', {}, `Pipeline ${position + 1}${waits}`, threads),
      ...operators.filter(({ title }) => title !== 'NoopSink').map((operator) => drawOperator(operator, longest)),
      ...drawLanes(operators[0]),
    );
  });
  const svg = document.createElementNS(SVG, 'svg');
  const path = svg.appendChild(document.createElementNS(SVG, 'path'));
  svg.ariaHidden = 'true';
  const observer = new ResizeObserver(() => path.setAttribute('d', drawArcs(pipelines, cards)));
  for (const card of cards) observer.observe(card);
  return [svg, ...cards];
}
