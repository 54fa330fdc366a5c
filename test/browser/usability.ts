import type { Page } from 'playwright-core';
import { expect } from 'vitest';

export const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true };

export const numberOf = (text: string): number => Number(text.replaceAll(',', ''));

/** The names of the controls that Tab reaches from the top of the page, as a screen reader has them. */
export async function tabStops(page: Page): Promise<string[]> {
  const stops = [];
  await page.getByRole('link').first().focus();
  while ((await page.locator(':focus').count()) > 0 && stops.length < 100) {
    const [line] = (await page.locator(':focus').ariaSnapshot()).split('\n');
    stops.push(line.match(/"([^"]*)"/)?.[1] ?? (await page.locator(':focus').getAttribute('aria-label')));
    await page.keyboard.press('Tab');
  }
  return stops;
}

/** The page does not scroll sideways, and none of its text is tiny, cut off or beyond the window. */
export async function expectReadable(page: Page): Promise<void> {
  const faults = await page.evaluate(() => {
    const { scrollWidth, clientWidth } = document.documentElement;
    const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    const unreadable = [...document.querySelectorAll('body *:not(.grid *, thead *)')].filter((element) => {
      if (!hasText(element) || !element.checkVisibility({ opacityProperty: true })) return false;
      const { left, right, height } = element.getBoundingClientRect();
      const isCut = element instanceof HTMLElement && element.scrollWidth > element.clientWidth + 1;
      return height < 11 || left < 0 || right > clientWidth || isCut;
    });
    return [...(scrollWidth > clientWidth ? ['the page'] : []), ...unreadable.map((element) => element.textContent)];
  });
  expect(faults).toEqual([]);
}

/** The header's figure is what the engine says of itself. */
export async function expectTrueMemory(page: Page): Promise<void> {
  const gap = () =>
    page.evaluate(() => {
      const [, shown] = document.getElementById('engine').textContent.match(/(\d+) MB in use/) ?? [];
      return shown - Math.ceil(db.memory().used / 1e6);
    });
  await expect.poll(gap).toBe(0);
}
