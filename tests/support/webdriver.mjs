// A browser behind WebDriver, with the calls of a Playwright page that the cross-browser tests use.
import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { listen } from '../../tools/lib/server.mjs';

const KEYS = {
  Tab: '\uE004',
  Enter: '\uE006',
  Shift: '\uE008',
  Control: '\uE009',
  Space: ' ',
  ArrowLeft: '\uE012',
  ArrowUp: '\uE013',
  ArrowRight: '\uE014',
  ArrowDown: '\uE015',
};
const BUTTONS = { left: 0, middle: 1, right: 2 };

/** Starts the driver that `command(port)` names, and gives its one page. */
export async function drive(command, capabilities) {
  const { url, close } = await listen(() => {});
  close();
  const [program, ...flags] = command(new URL(url).port);
  // In a group of its own, so that the display, the driver and the browser end together.
  const driver = spawn(program, flags, { detached: true, stdio: 'ignore' });
  const request = async (method, path, body) => {
    const headers = { 'content-type': 'application/json' };
    const signal = AbortSignal.timeout(Number(process.env.DRIVER_MS ?? 90_000));
    const response = await fetch(url + path, { method, headers, signal, body: body && JSON.stringify(body) }).catch(
      (cause) => {
        throw new Error(`the driver did not answer ${path}`, { cause });
      },
    );
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  let session;
  try {
    for (let tries = 0; tries < 300 && !(await request('GET', 'status').catch(() => false)); tries++) await delay(100);
    const alwaysMatch = { ...capabilities, timeouts: { script: 120_000 } };
    session = `session/${(await request('POST', 'session', { capabilities: { alwaysMatch } })).sessionId}`;
  } catch (error) {
    process.kill(-driver.pid);
    throw error;
  }
  const send = (path, body) => request(body ? 'POST' : 'GET', `${session}/${path}`, body);
  const act = (type, ...actions) => send('actions', { actions: [{ type, id: type, actions }] });
  const key = (type) => (name) => act('key', { type, value: KEYS[name] ?? name });
  const button =
    (type) =>
    ({ button = 'left' } = {}) =>
      act('pointer', { type, button: BUTTONS[button] });
  let pointer = [0, 0];

  const page = {
    goto: (address) => send('url', { url: address }),
    async evaluate(code, argument) {
      const call = typeof code === 'string' ? code : `(${code})(${JSON.stringify(argument)})`;
      // As JSON, since drivers differ in what they can carry.
      const run = `async () => JSON.stringify({ value: await ${call} })`;
      // In a task of its own: WebKit leaves the microtasks of a driver's script for whichever callback comes next.
      const script = `return new Promise((done) => setTimeout(() => done((${run})())))`;
      return JSON.parse(await send('execute/sync', { script, args: [] })).value;
    },
    screenshot: async () => Buffer.from(await send('screenshot'), 'base64'),
    async setViewportSize({ width, height }) {
      // A driver sizes the window, of which the page has what the toolbars leave.
      for (let tries = 0; tries < 100; tries++) {
        const [across, down] = await page.evaluate(() => [innerWidth, innerHeight]);
        if (across === width && down === height) return;
        if (tries % 10 === 0) {
          const outer = await send('window/rect');
          await send('window/rect', { width: outer.width + width - across, height: outer.height + height - down });
        } else await delay(50);
      }
      throw new Error(`the window cannot be made to show ${width}×${height}`);
    },
    mouse: {
      async move(x, y, { steps = 1 } = {}) {
        const [fromX, fromY] = pointer;
        pointer = [x, y];
        for (let step = 1; step <= steps; step++) {
          const between = (from, to) => Math.round(from + ((to - from) * step) / steps);
          await act('pointer', { type: 'pointerMove', duration: 0, x: between(fromX, x), y: between(fromY, y) });
        }
      },
      down: button('pointerDown'),
      up: button('pointerUp'),
      async click(x, y, options) {
        await page.mouse.move(x, y);
        await page.mouse.down(options);
        await page.mouse.up(options);
      },
    },
    keyboard: {
      down: key('keyDown'),
      up: key('keyUp'),
      async press(name) {
        await page.keyboard.down(name);
        await page.keyboard.up(name);
      },
    },
    /** Lets go of any key or button that a test left down. */
    release: () => request('DELETE', `${session}/actions`),
  };
  const end = () => request('DELETE', session).finally(() => process.kill(-driver.pid));
  return { page, close: end };
}
