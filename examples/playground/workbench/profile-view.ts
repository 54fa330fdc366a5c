import { counted, element } from '../page.js';
import type { Bar, Profile } from './profile.js';

function describe({ label, count }: Bar): string {
  return `${label}: ${counted(count, 'row')}`;
}

function drawBars({ bars, isHistogram, nulls, distinct }: Profile, rowCount: number): HTMLElement {
  const others = rowCount - nulls - bars.reduce((sum, { count }) => sum + count, 0);
  const whole = isHistogram ? Math.max(...bars.map(({ count }) => count)) : rowCount - nulls;
  const marks = bars.map((bar) => {
    const share = bar.count / whole;
    const mark = element(
      'i',
      bar.count > 0 ? { title: describe(bar) } : {},
      !isHistogram && share > 0.15 ? bar.label : '',
    );
    mark.style.setProperty('--share', `${100 * share}%`);
    return mark;
  });
  if (distinct && others > whole / 2) marks.push(element('small', {}, counted(distinct, 'value')));
  const described = [...bars, { label: 'others', count: others }].filter(({ count }) => count > 0).map(describe);
  const ariaLabel = described.join('; ') || 'No values';
  return element(
    'div',
    { className: isHistogram ? 'histogram' : 'shares', role: 'img', ariaLabel, title: ariaLabel },
    ...marks,
  );
}

function drawFigure(name: string, text: string): HTMLElement {
  return element('div', {}, element('dt', {}, name), element('dd', { title: text }, text));
}

export function drawProfile(profile: Profile, rowCount: number): HTMLElement[] {
  const figures = element(
    'dl',
    {},
    drawFigure('min', profile.min ?? '–'),
    drawFigure('max', profile.max ?? '–'),
    drawFigure('NULLs', profile.nulls.toLocaleString('en')),
  );
  return [drawBars(profile, rowCount), figures];
}
