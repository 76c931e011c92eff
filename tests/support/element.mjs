// Pages of a test's own making, with the element on them.
import { serveSite } from '../../tools/lib/server.mjs';
import { useBrowser } from './browser.mjs';

/** Runs in each page before its own scripts: counts the work that the element does, and adds a few helpers. */
export function instrument() {
  const realFrame = requestAnimationFrame.bind(window);
  const work = { frames: 0, blits: 0, measures: 0, messages: 0 };
  const count = (owner, method, name) => {
    const original = owner[method];
    owner[method] = function (...values) {
      work[name]++;
      return original.apply(this, values);
    };
  };
  count(window, 'requestAnimationFrame', 'frames');
  count(CanvasRenderingContext2D.prototype, 'putImageData', 'blits');
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...values) {
    if (this.canvas.part.contains('canvas')) work.blits++;
    drawImage.apply(this, values);
  };
  count(Element.prototype, 'getBoundingClientRect', 'measures');
  count(window, 'getComputedStyle', 'measures');

  const errors = [];
  const noteError = (event) => event.target.localName === 'plash-fluid' && errors.push(event.message);
  window.addEventListener('error', noteError, true);

  /** Every worker that was started. Each answers each message once. */
  const workers = [];
  window.Worker = class extends Worker {
    ended = false;
    answers = Promise.resolve();
    #awaited = [];
    constructor(...values) {
      super(...values);
      workers.push(this);
      // In a task of its own, so that the element has heard the answer too.
      this.addEventListener('message', ({ data }) => {
        const isHeartbeat = data.id === undefined && !data.value && !data.errors?.length;
        if (!isHeartbeat) setTimeout(this.#awaited.shift());
      });
    }
    postMessage(...values) {
      work.messages++;
      super.postMessage(...values);
      if (!this.ended) this.answers = new Promise((resolve) => this.#awaited.push(resolve));
    }
    terminate() {
      super.terminate();
      this.ended = true;
      for (const resolve of this.#awaited.splice(0)) resolve();
    }
  };
  // Light frames are posted together, in a microtask.
  const answered = () => Promise.resolve().then(() => Promise.all(workers.map(({ answers }) => answers)));

  /** A frame of the display waits for the main thread's work. These wait for the worker's too. */
  const waitFrames = async (frames) => {
    for (let frame = 0; frame < frames; frame++) await new Promise(realFrame).then(answered);
  };
  Object.defineProperty(window, 'fluid', { get: () => document.querySelector('plash-fluid') });
  Object.assign(window, {
    errors,
    workers,
    /** Firefox 115's driver runs scripts where `import()` never settles. */
    importModule: (path) => import(path),
    answered,
    waitFrames,
    /** What the element did during some frames of the display. */
    async workDuring(frames) {
      const before = { ...work };
      for (let frame = 0; frame < frames; frame++) await new Promise(realFrame);
      const after = { ...work };
      await answered();
      after.blits = work.blits;
      return Object.fromEntries(Object.entries(after).map(([name, total]) => [name, total - before[name]]));
    },
    /** The canvas's RGBA at a point in fractions. */
    pixel(x, y, element = window.fluid) {
      const canvas = element.shadowRoot.querySelector('canvas');
      return [...canvas.getContext('2d').getImageData(x * canvas.width, y * canvas.height, 1, 1).data];
    },
    /** A field's value under a point in client coordinates. */
    async fieldAt(name, clientX, clientY) {
      const { width, height, data } = await window.fluid.field(name);
      const { x, y } = window.fluid.toPicture(clientX, clientY);
      return data[Math.floor(y * height) * width + Math.floor(x * width)];
    },
    total: async (name, element = window.fluid) =>
      (await element.field(name)).data.reduce((sum, each) => sum + each, 0),
  });
}

/** Waits until `condition`, which may be async, holds in the page. Playwright's own would not await it. */
export async function until(page, condition, argument) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    const value = await page.evaluate(condition, argument);
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`never came true for ${JSON.stringify(argument)}: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}

/** Waits until the page draws pictures. */
export const moves = (page) => until(page, async () => (await workDuring(4)).blits > 0);

/** Real touches: each item of `moments` lists where the fingers are. `meanwhile` runs before they lift. */
export async function touch(page, moments, meanwhile = () => {}) {
  const session = await page.context().newCDPSession(page);
  for (const [index, fingers] of [...moments, []].entries()) {
    const type = index === 0 ? 'touchStart' : fingers.length ? 'touchMove' : 'touchEnd';
    if (!fingers.length) await meanwhile();
    await session.send('Input.dispatchTouchEvent', { type, touchPoints: fingers.map(([x, y], id) => ({ x, y, id })) });
    await page.evaluate(() => waitFrames(1));
  }
  await page.evaluate(() => waitFrames(2));
}

/** A tag whose scene is a script child. */
export const tag = (scene, attributes = '') =>
  `<plash-fluid ${attributes}><script type="application/json">${JSON.stringify(scene)}</script></plash-fluid>`;

/** Ink that stays where it is put, in the colour that it was given. */
export const PLAIN_INK = { engine: 'ink', seed: 1, options: { densityFade: 0, vorticity: 0, shading: 0, bloom: 0 } };
export const SIMPLE_WATER = { engine: 'water', seed: 1, options: { pressure: false } };

/**
 * Call once at the top of a test file. The result opens a page with `body` in it, and waits for its elements.
 * `files` maps further paths to `[status, type, content]`, `before` runs first in the page, and the other
 * options are those of a browser context.
 */
export function useElementPages() {
  let answers = {};
  const site = useBrowser(async (request, response) => {
    const [status, type, content, headers] = answers[request.url] ?? [];
    if (status) response.writeHead(status, { 'content-type': type, ...headers }).end(await content);
    else serveSite(request, response);
  });
  return async (t, body, options = {}) => {
    const {
      script = '<script type="module" src="/dist/index.js"></script>',
      headers,
      files,
      before,
      ...rest
    } = options;
    const { wait = true, ...context } = rest;
    const head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Test</title>';
    const reset = headers ? '' : '<link rel="icon" href="data:,"><style>body{margin:0}</style>';
    const html = `<!doctype html><html lang="en">${head}${reset}${script}<body>${body}`;
    answers = Object.assign(Object.create(files ?? null), { '/test.html': [200, 'text/html', html, headers] });
    const page = await site.open(t, null, context);
    await page.addInitScript(instrument);
    if (before) await page.addInitScript(`(${before})()`);
    await page.goto(`${site.url}test.html`);
    if (wait)
      await page.evaluate(() => Promise.all([...document.querySelectorAll('plash-fluid')].map((one) => one.ready)));
    return page;
  };
}
