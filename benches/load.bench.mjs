// A page's load: the processor time that its renderer takes in a second, workers included, over Y. About 33 is a core.
// `node benches/load.bench.mjs wash smoke` measures other scenes.
import { setTimeout as delay } from 'node:timers/promises';
import { launchChromium } from '../tools/lib/chromium.mjs';
import { servePage } from './page.mjs';
import { row } from './table.mjs';
import { againstYardstick } from './yardstick.mjs';

const [START_UP_MS, WATCHED_MS] = [10_000, 8000];
const TARGETS = { gradient: 6, wash: 10, ambient: 10, 'lava-lamp': 14 };
const LEAST_PIXELS = { wash: 768 * 480, ambient: 768 * 480 };

let body = '';
const server = await servePage(() => [body]);
const browser = await launchChromium();
const debuggerSession = await browser.newBrowserCDPSession();

async function read(page) {
  const { processInfo } = await debuggerSession.send('SystemInfo.getProcessInfo');
  const busy = processInfo.filter(({ type }) => type === 'renderer').reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  return [busy, ...(await page.evaluate(() => [performance.now() / 1000, drawn, stepped]))];
}

/** Runs in the page. The display's frames from the next press until a picture that was asked for with its splat. */
function awaitPress() {
  let [isSent, isShown] = [false, false];
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message) {
    isSent ||= message.calls?.at(-1)[1]?.splats?.length > 0;
    postMessage.call(this, message);
  };
  fluid.addEventListener('frame', () => (isShown ||= isSent));
  window.delayed = new Promise((resolve) => addEventListener('pointerdown', resolve, { once: true })).then(async () => {
    let frames = 0;
    for (; !isShown; frames++) await new Promise(requestAnimationFrame);
    Worker.prototype.postMessage = postMessage;
    return frames;
  });
}

async function pressDelay(page) {
  const delays = [];
  for (let press = 0; press < 5; press++) {
    await page.mouse.move(200 + 250 * press, 450);
    await page.evaluate(awaitPress);
    await page.mouse.down();
    delays.push(await page.evaluate(() => window.delayed));
    await page.mouse.up();
    await delay(1500 + 7 * press);
  }
  return delays.sort((a, b) => a - b)[2];
}

for (const scene of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TARGETS)) {
  const grain = scene === 'gradient' ? 'grain="0.2"' : '';
  body = `<!doctype html><link rel="icon" href="data:,"><script src="dist/plash.js"></script>
    <plash-fluid id="fluid" scene="${scene}" ${grain} style="position:fixed;inset:0"></plash-fluid>
    <script>var drawn = 0, stepped = 0; fluid.addEventListener('frame', ({ detail }) => [drawn++, stepped += detail.dt])</script>`;
  const { y } = againstYardstick(() => {}, 30, 1);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(server.url);
  await delay(START_UP_MS);
  const before = await read(page);
  await delay(WATCHED_MS);
  const [busy, seconds, frames, stepped] = (await read(page)).map((value, index) => value - before[index]);
  const { width, height } = await page.evaluate(() => fluid.stats());
  const [load, rate, pace, press] = [
    (1000 * busy) / seconds / y,
    frames / seconds,
    stepped / seconds,
    await pressDelay(page),
  ];
  await page.close();
  const measured = `${load.toFixed(1)} at ${width}×${height}, ${Math.round(rate)} fps, ${pace.toFixed(2)} of real time, a press in ${press} frames`;
  const isWhole = rate >= 23.5 && pace > 0.98 && press <= 2 && width * height >= (LEAST_PIXELS[scene] ?? 0);
  const target = TARGETS[scene];
  row(
    `the load of ${scene}${grain && ', with grain'}`,
    measured,
    `${target ?? ''}`,
    !target || (isWhole && load <= target),
  );
}
await browser.close();
server.close();
