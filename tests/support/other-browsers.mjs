// One test in every browser: Chromium, Firefox, WebKit and Firefox 115. `BROWSERS=WebKit,Firefox115` picks some.
import assert from 'node:assert/strict';
import { after, before, describe, test as register } from 'node:test';
import puppeteer from 'puppeteer-core';
import { launchChromiumForTests } from '../../tools/lib/chromium.mjs';
import { findOldFirefox } from '../../tools/lib/old-firefox.mjs';
import { findOnPath } from '../../tools/lib/run.mjs';
import { listen, serveSite } from '../../tools/lib/server.mjs';
import { instrument, until } from './element.mjs';
import { drive } from './webdriver.mjs';

const firefox = findOnPath('firefox-esr') ?? findOnPath('firefox');
const webKit = findOnPath('xvfb-run') && findOnPath('WebKitWebDriver');
const oldFirefox = findOldFirefox();

/** One process serves every page, and none is kept for going back. */
const prefs = {
  'fission.autostart': false,
  'dom.ipc.processPrelaunch.enabled': false,
  'dom.ipc.keepProcessesAlive.web': 1,
  'browser.sessionhistory.max_total_viewers': 0,
};

/** `launch` gives `{ page, close }`. Each browser keeps one page, as a new one would cost more than most tests. */
const BROWSERS = {
  Chromium: {
    async launch() {
      const browser = await launchChromiumForTests();
      return { page: await browser.newPage(), close: () => browser.close() };
    },
  },
  Firefox: {
    skip: !firefox && 'firefox-esr is not on PATH',
    async launch() {
      const browser = await puppeteer.launch({
        browser: 'firefox',
        executablePath: firefox,
        extraPrefsFirefox: prefs,
        timeout: 90_000,
      });
      const page = await browser.newPage();
      const { screenshot } = Object.getPrototypeOf(page);
      page.setViewportSize = page.setViewport;
      page.screenshot = async () => Buffer.from(await screenshot.call(page, { captureBeyondViewport: false }));
      return { page, close: () => browser.close() };
    },
  },
  WebKit: {
    skip: !webKit && 'WebKitWebDriver or xvfb-run is not on PATH',
    // With no window manager, the focus is under the pointer, so the screen's centre must be within the window.
    launch: () =>
      drive((port) => ['xvfb-run', '-a', '-s', '-screen 0 1000x720x24', webKit, `--port=${port}`, '--host=127.0.0.1']),
  },
  Firefox115: {
    skip: !oldFirefox && 'Firefox 115 could not be installed or started: it needs micromamba, GTK 3 and dbus-glib',
    launch: () =>
      drive((port) => [oldFirefox.driver, `--port=${port}`, '--websocket-port=0'], {
        'moz:firefoxOptions': { binary: oldFirefox.firefox, args: ['-headless'], prefs },
      }),
  },
};

const chosen = process.env.BROWSERS?.split(',') ?? Object.keys(BROWSERS);
for (const name of chosen) assert.ok(BROWSERS[name], `BROWSERS may name ${Object.keys(BROWSERS)}, but has ${name}`);

/** Runs first in each page. Not every driver reports these. */
function noteUncaught() {
  window.uncaught = [];
  addEventListener('error', (event) => uncaught.push(event.message));
  addEventListener('unhandledrejection', (event) => uncaught.push(`${event.reason}`));
}

/** Runs last in each page, which stays until the next one replaces it: a blank page between would cost a process. */
function leave() {
  window.isLeft = true;
  history.scrollRestoration = 'manual';
  for (const element of document.querySelectorAll('plash-fluid')) element.remove();
  return window.uncaught ?? [];
}

/** The names of the browsers that are not skipped. */
export const running = chosen.filter((name) => !BROWSERS[name].skip);

/** Starts WebKit again if it has crashed, and says whether it had. */
let reviveWebKit = async () => false;

/** Node's `test`, but run a second time if WebKit crashes in it, which its compositor sometimes does with no GPU. */
export function test(name, ...rest) {
  const run = rest.pop();
  register(name, ...rest, async (t) => {
    try {
      await run(t);
    } catch (error) {
      if (!(await reviveWebKit())) throw error;
      t.diagnostic('WebKit crashed, so this ran again');
      await run(t);
    }
  });
}

/**
 * Calls `define(open, browserName)` in a suite for each browser. `open(t, body, options)` is that of
 * `useElementPages`, with the options `script`, `headers`, `files`, `before`, `wait` and `viewport`, and `root` for the
 * attributes of `<html>`. A file's content may be a promise, which holds the answer back. `open.visit(t, address)` opens
 * any other page. Every browser's page has `evaluate`, `screenshot`, `setViewportSize`, `mouse` and `keyboard`.
 * `spoilsWebKit` gives the next test a new WebKit, which runs an abandoned step to its end and never releases a right click.
 */
export function inEveryBrowser(define) {
  for (const name of chosen) {
    describe(name, { skip: BROWSERS[name].skip }, () => {
      let [answers, server, browser] = [{}];
      before(async () => {
        server = await listen(async (request, response) => {
          const [status, type, content, headers] = answers[request.url] ?? [];
          if (!status) return serveSite(request, response);
          const body = await content;
          response.writeHead(status, { 'content-type': type, 'cache-control': 'no-store', ...headers }).end(body);
        });
        browser = await BROWSERS[name].launch();
        if (name === 'WebKit') reviveWebKit = revive;
      });
      after(async () => {
        reviveWebKit = async () => false;
        await browser?.close();
        server?.close();
      });

      const relaunch = async () => {
        await browser.close().catch(() => {});
        browser = await BROWSERS[name].launch();
      };
      const revive = async () => {
        const isDead = await browser.page.evaluate('false').catch(() => true);
        if (isDead) await relaunch();
        return isDead;
      };
      const visit = async (t, address, viewport = { width: 800, height: 450 }, spoilsWebKit = false) => {
        const { page } = browser;
        t.after(async () => {
          if (page !== browser.page) return;
          const uncaught = await page.evaluate(leave);
          await page.release?.();
          if (spoilsWebKit && name === 'WebKit') await relaunch();
          assert.deepEqual(uncaught, []);
        });
        await page.setViewportSize(viewport);
        await page.goto(new URL(address, server.url).href);
        // WebKit's driver may come back before the page has loaded.
        await until(
          page,
          () => location.href !== 'about:blank' && !window.isLeft && document.readyState === 'complete',
        );
        return page;
      };
      const open = async (t, body, options = {}) => {
        const { script = '<script type="module" src="/dist/index.js"></script>', wait = true, root = '' } = options;
        const head = '<meta charset="utf-8"><title>Test</title><script src="/first.js"></script>';
        const reset = options.headers ? '' : '<link rel="icon" href="data:,"><style>body{margin:0}</style>';
        const html = `<!doctype html><html lang="en" ${root}>${head}${reset}${script}<body>${body}`;
        const first = [noteUncaught, instrument, options.before].filter(Boolean).map((code) => `(${code})();`);
        answers = Object.assign(Object.create(options.files ?? null), {
          '/test.html': [200, 'text/html', html, options.headers],
          '/first.js': [200, 'text/javascript', first.join('\n')],
        });
        const page = await visit(t, 'test.html', options.viewport, options.spoilsWebKit);
        if (wait) {
          await page.evaluate(async () => {
            await customElements.whenDefined('plash-fluid');
            await Promise.all([...document.querySelectorAll('plash-fluid')].map((one) => one.ready));
          });
        }
        return page;
      };
      define(Object.assign(open, { visit }), name);
    });
  }
}
