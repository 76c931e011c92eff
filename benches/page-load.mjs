// A page's load: the processor time that its renderer takes in a second, workers included, over Y. About 33 is a core.
import { setTimeout as delay } from 'node:timers/promises';
import { launchChromium } from '../tools/lib/chromium.mjs';
import { servePage } from './page.mjs';
import { againstYardstick } from './yardstick.mjs';

const [START_UP_MS, WATCHED_MS] = [10_000, 8000];
const COUNTER = `<script>var drawn = 0, stepped = 0;
  addEventListener('frame', ({ detail }) => [drawn++, stepped += detail.dt], true)</script>`;

/** Opens a page of some elements. `rate` and `pace` are the mean frames and seconds that each gets in a second.
 * @param {string} body
 * @param {(page: import('playwright-core').Page) => Promise<object>} [ask] for more figures, afterwards */
export async function loadOf(body, ask = async () => ({})) {
  const head = '<!doctype html><link rel="icon" href="data:,"><script src="dist/plash.js"></script>';
  const [server, browser] = [await servePage(() => [head + COUNTER + body]), await launchChromium()];
  const debuggerSession = await browser.newBrowserCDPSession();
  const { y } = againstYardstick(() => {}, 30, 1);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const read = async () => {
    const { processInfo } = await debuggerSession.send('SystemInfo.getProcessInfo');
    const busy = processInfo.filter(({ type }) => type === 'renderer').reduce((sum, { cpuTime }) => sum + cpuTime, 0);
    return [busy, ...(await page.evaluate(() => [performance.now() / 1000, drawn, stepped]))];
  };
  await page.goto(server.url);
  await delay(START_UP_MS);
  const before = await read();
  await delay(WATCHED_MS);
  const [busy, seconds, frames, stepped] = (await read()).map((value, index) => value - before[index]);
  const each = seconds * (await page.locator('plash-fluid').count());
  const figures = {
    load: (1000 * busy) / seconds / y,
    rate: frames / each,
    pace: stepped / each,
    ...(await ask(page)),
  };
  await browser.close();
  server.close();
  return figures;
}
