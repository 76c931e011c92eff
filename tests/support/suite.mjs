// The element's suite: each test is written once, and runs in a worker in every browser, and on the main thread in one of them.
import { describe } from 'node:test';
import { useElementPages } from './element.mjs';
import { inEveryBrowser, test as register, running } from './other-browsers.mjs';

const [everywhere, chromiumOnly] = [[], []];
let openPage;

const collect =
  (list, threads = ['worker', 'main']) =>
  (name, run) =>
    list.push({ name, run, threads });

/** `run(t, thread)` is the test. */
export const test = collect(everywhere);
/** For what only Playwright can do to a page: touch, pixel ratios, media features and the debugger. */
export const testInChromium = collect(chromiumOnly);
/** For what has no meaning on the main thread, or is the page's work whichever thread runs the fluid. */
export const testWorker = collect(everywhere, ['worker']);
export const testWorkerInChromium = collect(chromiumOnly, ['worker']);

/** Opens a page in the browser that is being tested. See `useElementPages` for the options. */
export const open = (...values) => openPage(...values);

function define(tests, thread, openInBrowser) {
  // Without `Worker`, every element falls back to the main thread, however a test comes to make it.
  const first = thread === 'main' ? 'delete window.Worker;' : '';
  for (const { name, run } of tests.filter(({ threads }) => threads.includes(thread))) {
    register(`${thread} thread: ${name}`, { timeout: 120_000 }, (t) => {
      openPage = (t, body, { before = () => {}, ...options } = {}) =>
        openInBrowser(t, body, { ...options, before: `() => { ${first} (${before})(); }` });
      return run(t, thread);
    });
  }
}

/** Call once, when the files of tests have been imported. */
export function runSuite(thread) {
  // The threads differ in Plash's code and not in the browser's, so the browsers share the main thread's tests out.
  const isSharedOut = thread === 'main' && !process.env.BROWSERS;
  const shareOf = (browser) => everywhere.filter((_, index) => running[index % running.length] === browser);
  inEveryBrowser((openInBrowser, browser) =>
    define(isSharedOut ? shareOf(browser) : everywhere, thread, openInBrowser),
  );
  if (process.env.BROWSERS?.includes('Chromium') ?? true) {
    describe('Chromium, under Playwright', () => define(chromiumOnly, thread, useElementPages()));
  }
}

/** Runs in the page. Makes `code` run ahead of the worker's own script, with a copy of `shared` that each message
 * brings up to date. What it puts in `told` comes to `hear` with each answer. */
function reachWorkers(code, hear) {
  const head = `self.shared = {}; self.told = {};
    addEventListener('message', ({ data }) => Object.assign(shared, data.shared));
    { const post = postMessage; self.postMessage = (reply, options) => post({ ...reply, told }, options); }
    (${code})();`;
  window.Blob = class extends Blob {
    constructor(parts, options) {
      super(options?.type === 'text/javascript' ? [head, ...parts] : parts, options);
    }
  };
  window.Worker = class extends Worker {
    constructor(...values) {
      super(...values);
      this.addEventListener('message', ({ data }) => hear(data.told, this));
    }
    postMessage(message) {
      super.postMessage(message.calls ? { ...message, shared } : message);
    }
  };
}

/** For `before`: runs `code` on whichever thread runs the fluid. It reads `shared`, which the test sets in the page,
 * and keeps its findings in `told`, which the page has too. */
export const besideTheFluid = (code, hear = (told) => Object.assign(window.told, told)) =>
  `() => {
    Object.assign(window, { shared: {}, told: {} });
    if (window.Worker) (${reachWorkers})(${JSON.stringify(`${code}`)}, ${hear});
    else (${code})();
  }`;
