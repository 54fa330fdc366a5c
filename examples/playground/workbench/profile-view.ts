import { counted, element } from '../page.js';
import { explain } from './activity.js';
import { type Bar, type Profile, profileOf } from './profile.js';
import type { Result } from './result.js';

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
  if (distinct && others > 0.75 * whole) marks.push(element('small', {}, counted(distinct, 'value')));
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

function drawProfile(profile: Profile, rowCount: number): HTMLElement[] {
  const figures = element(
    'dl',
    {},
    drawFigure('min', profile.min ?? '–'),
    drawFigure('max', profile.max ?? '–'),
    drawFigure('NULLs', profile.nulls.toLocaleString('en')),
  );
  return [drawBars(profile, rowCount), figures];
}

/** Adds a profile to each heading as it nears the view, while the page is free for other work. Gives what stops that. */
export function showProfiles(result: Result, headings: readonly HTMLElement[], viewport: HTMLElement): () => void {
  const places: Element[] = headings.map((heading) => heading.appendChild(element('div', { className: 'profile' })));
  const controller = new AbortController();
  let queue = Promise.resolve();
  const fill = async (place: Element): Promise<void> => {
    try {
      const profile = await profileOf(result, places.indexOf(place), controller.signal);
      place.append(...drawProfile(profile, result.rows.rowCount));
    } catch (error) {
      place.append(element('small', { title: explain(error) }, 'No profile'));
    }
  };
  const onSight = (entries: IntersectionObserverEntry[]): void => {
    for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
      observer.unobserve(target);
      queue = queue.then(() => fill(target));
    }
  };
  const observer = new IntersectionObserver(onSight, { root: viewport, rootMargin: '0px 100%' });
  for (const place of places) observer.observe(place);
  return () => {
    observer.disconnect();
    controller.abort();
  };
}
