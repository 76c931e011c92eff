// Pages of gauges: what those that have settled still take from the page, and the load of those that move.
import { setTimeout as delay } from 'node:timers/promises';
import { launchChromium } from '../tools/lib/chromium.mjs';
import { root } from '../tools/lib/run.mjs';
import { loadOf } from './page-load.mjs';
import { row } from './table.mjs';

const GAUGES = 24;
const SECONDS = 5;
/** Containers and `motion` watch the page, and a plain gauge does not. */
const WORKLOADS = { '': '', ', with container and motion': 'container="plash-fluid" motion="scroll"' };

/** Runs in the page. */
async function settle() {
  const gauges = [...document.querySelectorAll('plash-fluid')];
  while (!(await Promise.all(gauges.map((gauge) => gauge.stats()))).every(({ asleep }) => asleep)) {
    await new Promise(requestAnimationFrame);
  }
}

const browser = await launchChromium();
for (const [name, attributes] of Object.entries(WORKLOADS)) {
  const style = 'float:left;width:140px;height:140px;border-radius:50%';
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.setContent(`<plash-fluid level="62%" ${attributes} style="${style}"></plash-fluid>`.repeat(GAUGES));
  await page.addScriptTag({ path: `${root}/dist/plash.js` });
  await page.evaluate(settle);
  await delay(1000);
  const drawn = await page.evaluateHandle(() => {
    const drawn = { frames: 0 };
    addEventListener('frame', () => drawn.frames++, true);
    return drawn;
  });
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN;
  const before = await busy();
  await delay(SECONDS * 1000);
  const milliseconds = (((await busy()) - before) * 1000) / SECONDS;
  const { frames } = await drawn.jsonValue();
  await page.close();
  const measured = `${frames} frames, ${milliseconds.toFixed(2)} ms a second`;
  row(`${GAUGES} settled gauges${name}`, measured, 'none, 5 ms', frames === 0 && milliseconds < 5);
}
await browser.close();

/** Each gets a new level from 10% to 90% once a second, all at the same moment. */
const CHANGES = `<script>let seed = 1;
  setInterval(() => {
    for (const gauge of document.querySelectorAll('plash-fluid')) gauge.level = 0.1 + 0.8 * ((seed = seed * 16807 % 2147483647) / 2147483647);
  }, 1000)</script>`;
const twelve = (attributes = '') =>
  `<plash-fluid level="62%" ${attributes} style="float:left;width:120px;height:180px;margin:8px"></plash-fluid>`.repeat(
    12,
  );

for (const [name, body, target] of [
  ['that each change every second', twelve() + CHANGES, 14],
  ['at rest with wave', twelve('wave'), 9],
]) {
  const { load, rate, pace } = await loadOf(body);
  const measured = `${load.toFixed(1)} at ${Math.round(rate)} fps, ${pace.toFixed(2)} of real time`;
  row(
    `the load of twelve gauges of 120×180 ${name}`,
    measured,
    `${target}`,
    load <= target && rate >= 23.5 && pace > 0.98,
  );
}
