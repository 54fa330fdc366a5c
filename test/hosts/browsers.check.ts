import { describe, expect, test } from 'vitest';
import { OPTIONS } from '../browser/answers.js';
import { ISOLATION, serve } from '../browser/support.js';
import { browserOf, evaluateInWebKit, openTab } from './browsers.js';
import { project, ranOn } from './support.js';

const SCRIPT = `script(morseldb, ${JSON.stringify(OPTIONS)})`;

describe.each([
  ['an isolated page', ISOLATION, 2],
  ['an ordinary page', {}, 1],
])('%s', (_, headers, threads) => {
  test('in Firefox', async () => {
    const tab = await openTab(browserOf('Firefox'), (await serve(project, headers)).url);
    expect(await tab.evaluate(SCRIPT)).toEqual(ranOn(threads));
  });

  test('in WebKit', async () => {
    expect(await evaluateInWebKit((await serve(project, headers)).url, SCRIPT)).toEqual(ranOn(threads));
  });
});
