// The element in Chromium on a slowed CPU: where its resolution settles, and how long it holds the page up.
import { setTimeout as delay } from 'node:timers/promises';
import { launchChromium } from '../tools/lib/chromium.mjs';
import { servePage } from './page.mjs';
import { row } from './table.mjs';

const START_UP_MS = 3000;
const WATCHED_MS = 6000;
const cards = '<p style="width:30%;height:90px;margin:40px;border-radius:16px;background:#234"></p>'.repeat(40);
/** The debugger slows only the main thread. */
const WORKLOADS = [
  ['ink', 'worker', 1, ''],
  ['ink', 'worker', 4, cards],
  ['ink', 'main', 1, ''],
  ['ink', 'main', 4, ''],
  ['ink', 'main', 6, ''],
  ['ink', 'main', 4, cards],
  ['liquid', 'main', 4, ''],
  ['cascade', 'main', 4, ''],
];
/** For a scene that is slowed 4× on the main thread: the least pixels, frames a second, and share of real time. */
const TARGETS = { ink: [480 * 270, 28, 0.98], liquid: [0, 24, 0.9] };

let body = '';
const server = await servePage(() => [body]);
const browser = await launchChromium();

/** Runs in the page. It scrolls all the while, which moves any obstacles. */
async function watch(milliseconds) {
  const fluid = document.querySelector('plash-fluid');
  let [frames, longTasks, stepped] = [0, 0, 0];
  new PerformanceObserver((list) => {
    longTasks += list.getEntries().length;
  }).observe({ type: 'longtask' });
  fluid.addEventListener('frame', ({ detail }) => {
    stepped += detail.dt;
    scrollTo(0, ++frames * 4);
  });
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  const [rate, pace] = [Math.round((frames * 1000) / milliseconds), (stepped * 1000) / milliseconds];
  return { ...(await fluid.stats()), rate, pace, longTasks };
}

for (const [scene, thread, rate, content] of WORKLOADS) {
  const attributes = `scene="${scene}" thread="${thread}" style="position:fixed;inset:0" ${content && 'obstacles="p"'}`;
  body = `<!doctype html><script src="dist/plash.js"></script><plash-fluid ${attributes}></plash-fluid>${content}`;
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate });
  await page.goto(server.url);
  await delay(START_UP_MS);
  const result = await page.evaluate(watch, WATCHED_MS);
  await page.close();
  const workload = `<plash-fluid> ${scene} on the ${thread} thread${content && ', scrolling obstacles'}, CPU slowed ${rate}×`;
  const measured = `${result.width}×${result.height}, ${result.rate} fps, ${result.pace.toFixed(2)} of real time, ${result.longTasks} long tasks`;
  row(workload, measured, ...(rate === 4 ? ['none over 50 ms', result.longTasks === 0] : []));
  if (rate !== 4 || content || !TARGETS[scene]) continue;
  const isMet = [result.width * result.height, result.rate, result.pace].every(
    (found, at) => found >= TARGETS[scene][at],
  );
  row('  its pixels, frames and share of real time', 'as above', TARGETS[scene].join(', '), isMet);
}
await browser.close();
server.close();
