import { afterAll, expect, onTestFinished } from 'vitest';
import { findChromium } from '../../bench/chromium/find-chromium.js';
import { freePort, installed, post, startServer } from './support.js';

/** Neither browser reports its use, checks its connection or looks up any name. */
const LAUNCH_OPTIONS = {
  Chromium: () => ({
    executablePath: findChromium(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  }),
  Firefox: (preferences) => ({
    browser: 'firefox',
    executablePath: process.env.FIREFOX_PATH ?? '/usr/bin/firefox-esr',
    // Without this, a released Firefox ignores services.settings.server.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1', MOZ_CRASHREPORTER_DISABLE: '1' },
    extraPrefsFirefox: {
      'app.normandy.enabled': false,
      'browser.region.update.enabled': false,
      'datareporting.healthreport.uploadEnabled': false,
      'datareporting.usage.uploadEnabled': false,
      'dom.push.connection.enabled': false,
      'media.gmp-manager.updateEnabled': false,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'network.dns.disabled': true,
      'network.proxy.type': 0,
      'network.trr.mode': 5,
      'services.settings.server': 'data:,#remote-settings-dummy/v1',
      'telemetry.fog.test.localhost_port': -1,
      'toolkit.telemetry.enabled': false,
      'toolkit.telemetry.unified': false,
      ...preferences,
    },
  }),
};

export function launch(name, preferences) {
  return installed('puppeteer-core').launch(LAUNCH_OPTIONS[name](preferences));
}

const launched = new Map();
afterAll(() => Promise.all(Array.from(launched.values(), async (browser) => (await browser).close())));

/** The one browser of that name that a file's tests share. */
export function browserOf(name) {
  if (!launched.has(name)) launched.set(name, launch(name));
  return launched.get(name);
}

/** A tab with app/page.html, which closes with the test. */
export async function openTab(browser, url) {
  const tab = await (await browser).newPage();
  onTestFinished(() => (tab.isClosed() ? undefined : tab.close()));
  await tab.goto(`${url}page.html`);
  return tab;
}

/** Puppeteer cannot drive WebKit, and these three commands of WebDriver are all that it takes. */
export async function evaluateInWebKit(url, expression) {
  const port = await freePort();
  const command = ['--auto-servernum', 'WebKitWebDriver', '--host=127.0.0.1', `--port=${port}`];
  const driver = await startServer(port, 'xvfb-run', command, { env: { JSC_useSharedArrayBuffer: '1' } });
  const capabilities = { alwaysMatch: { timeouts: { script: 240_000 } } };
  const session = `${driver}session/${(await post(`${driver}session`, { capabilities })).value.sessionId}`;
  await post(`${session}/url`, { url: `${url}page.html` });
  const evaluate = async (code) =>
    (await post(`${session}/execute/sync`, { script: `return ${code}`, args: [] })).value;
  // An isolated page gets a new process, and the driver does not wait for that to load.
  await expect.poll(() => evaluate('typeof morseldb')).toBe('object');
  return evaluate(expression);
}
