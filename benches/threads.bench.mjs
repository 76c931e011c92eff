// What 1024×576 ink costs the page's main thread in Chromium, in the worker and with thread="main".
// `node benches/threads.bench.mjs 10` watches the memory for ten minutes, in place of ten seconds.
import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { launchChromium } from '../tools/lib/chromium.mjs';
import { servePage } from './page.mjs';
import { row } from './table.mjs';

const WATCHED_MS = 4000;
const MEMORY_MS = Number(process.argv[2] ?? 1 / 6) * 60_000;
const SCRIPTS = ['<script src="/dist/plash.js"></script>', '<script type="module" src="/dist/index.js"></script>'];
const HEAVY = { engine: 'textbook', options: { size: 512, iterations: 1000 } };
/** Only for `measureUserAgentSpecificMemory`, which sees into the worker. */
const ISOLATED = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

let [body, headers] = ['', {}];
const server = await servePage(() => [body, headers]);
const browser = await launchChromium(['--enable-blink-features=ForceEagerMeasureMemory']);

/** Runs in the page, before the script tag. */
function observe() {
  Object.assign(window, { longTasks: [], drawn: 0 });
  new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: 'longtask' });
  addEventListener('frame', () => drawn++, true);
}

async function onPage(attributes, work, script = SCRIPTS[0]) {
  const element = `<plash-fluid id="fluid" quality="medium" ${attributes}></plash-fluid>`;
  body = `<!doctype html><link rel="icon" href="data:,"><body style="margin:0"><script>(${observe})()</script>${script}${element}`;
  const page = await browser.newPage({ viewport: { width: 1024, height: 576 } });
  // Opening a window, or ending the last page's worker, would take the cores from the first tasks.
  await delay(2000);
  await page.goto(server.url);
  await page.evaluate(() => fluid.ready);
  return work(page).finally(() => page.close());
}

/** Milliseconds a frame of script and of all tasks, by the main thread's own clock in the debugger. */
async function frameCost(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const read = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    const { ScriptDuration, TaskDuration } = Object.fromEntries(metrics.map(({ name, value }) => [name, value * 1000]));
    return [ScriptDuration, TaskDuration, await page.evaluate(() => drawn)];
  };
  await delay(1500);
  const before = await read();
  await delay(WATCHED_MS);
  const [script, tasks, frames] = (await read()).map((value, index) => value - before[index]);
  const { width, height, thread } = await page.evaluate(() => fluid.stats());
  const text = `${(script / frames).toFixed(2)} ms of script, ${(tasks / frames).toFixed(2)} ms in all`;
  const rate = Math.round((frames * 1000) / WATCHED_MS);
  return { script: script / frames, name: `${width}×${height} ink on the ${thread} thread, ${rate} fps`, text };
}

/** For each of twenty presses, which of the display's frames after the event is the first with its ink. */
async function strokeDelays(page) {
  await page.evaluate(() => fluid.configure({ colors: ['#ff0000'], bloom: 0 }));
  await delay(1000);
  const delays = [];
  for (let press = 0; press < 20; press++) {
    const [x, y] = [100 + (press % 7) * 137, 60 + Math.floor(press / 7) * 110];
    await page.mouse.move(x, y);
    await page.evaluate(
      ([x, y]) => {
        const context = fluid.shadowRoot.querySelector('canvas').getContext('2d');
        const isInked = () => {
          const [red, green, blue, alpha] = context.getImageData(x, y, 1, 1).data;
          return alpha > 200 && red > 3 * Math.max(green, blue);
        };
        window.delayed = new Promise((resolve) => addEventListener('pointerdown', resolve, { once: true })).then(
          async () => {
            if (isInked()) return;
            // What a canvas holds by the end of a frame's callbacks is shown in that frame. The element's come first.
            for (let frames = 1; ; frames++) {
              await new Promise(requestAnimationFrame);
              if (isInked()) return frames;
            }
          },
        );
      },
      [x, y],
    );
    await page.mouse.down();
    delays.push(await page.evaluate(() => window.delayed));
    await page.mouse.up();
    await delay(50 + press);
  }
  return delays.filter(Boolean).sort((a, b) => a - b);
}

/** Runs in the page: everything that is slow for the core. */
async function doHeavyWork(heavy) {
  const rest = () => new Promise((resolve) => setTimeout(resolve, 700));
  await rest();
  fluid.step(10);
  await rest();
  await Object.assign(fluid, { scene: heavy }).ready;
  await rest();
  await Object.assign(fluid, { scene: { engine: 'ink', width: 2048, height: 1152 }, paused: true }).ready;
  fluid.inject({ x: 0.5, y: 0.5, radius: 1 });
  await fluid.save();
  await rest();
  return longTasks.map(({ duration }) => duration);
}

/** Megabytes in the page, in the worker's heap, and in the renderer's process, which has its wasm and the bitmaps too. */
async function memory(page) {
  const { breakdown } = await page.evaluate(() => performance.measureUserAgentSpecificMemory());
  const within = (scope) =>
    breakdown.reduce((sum, { bytes, attribution }) => sum + (attribution[0]?.scope.includes(scope) ? bytes : 0), 0);
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const resident = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => Number(execFileSync('ps', ['-o', 'rss=', '-p', `${id}`])) * 1024);
  return [within('Window'), within('Worker'), Math.max(...resident)].map((bytes) => bytes / 1e6);
}

async function memoryGrowthRow(page, workload, work) {
  const before = await memory(page);
  await work();
  const after = await memory(page);
  const text = ['page', "worker's heap", 'process'].map(
    (name, index) => `${name} ${before[index].toFixed(1)} to ${after[index].toFixed(1)}`,
  );
  const isFlat = after.every((size, index) => size <= before[index] * 1.1 + 1);
  row(`memory over ${workload}`, `${text.join(', ')} MB`, 'flat', isFlat);
}

/** Runs in the page. */
async function mount(times) {
  for (let count = 0; count < times; count++) {
    const copy = Object.assign(document.createElement('plash-fluid'), { quality: 'low' });
    document.body.prepend(copy);
    await new Promise((resolve) => copy.addEventListener('frame', resolve));
    copy.remove();
  }
  await new Promise((resolve) => setTimeout(resolve, 500));
}

try {
  const [main, worker] = [await onPage('thread="main"', frameCost), await onPage('thread="worker"', frameCost)];
  row(main.name, main.text);
  row(worker.name, worker.text, '1 ms of script', worker.script < 1);
  const share = worker.script / main.script;
  row('the page\'s script, beside that with thread="main"', `${(share * 100).toFixed(0)}%`, '20%', share <= 0.2);

  const delays = await onPage('', strokeDelays);
  const late = delays.filter((frames) => frames > 2).length;
  const median = delays[delays.length >> 1];
  row(
    'from a press to its ink on screen',
    `${median} frames (${late} of ${delays.length} took more than 2)`,
    '2 frames',
    median <= 2,
  );

  for (const script of SCRIPTS) {
    const tasks = await onPage('', (page) => page.evaluate(doHeavyWork, HEAVY), script);
    const workload = `long tasks from the tag of ${script.match(/dist\/[\w.]+/)} on: start, step(10), heavy scene, large save`;
    row(workload, tasks.length ? `${tasks.join(', ')} ms` : 'none', 'none over 50 ms', !tasks.length);
  }

  headers = ISOLATED;
  await onPage('', async (page) => {
    await page.evaluate(mount, 10);
    await memoryGrowthRow(page, '50 mounts beside a running element', () => page.evaluate(mount, 50));
    await memoryGrowthRow(page, `${Math.round(MEMORY_MS / 1000)} s of running`, () => delay(MEMORY_MS));
  });
} finally {
  await browser.close();
  server.close();
}
