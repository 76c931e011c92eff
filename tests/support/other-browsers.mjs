// Firefox and WebKit. Each function gives what the promise `window.result` comes to in the page at an address.
import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import puppeteer from 'puppeteer-core';
import { findOnPath } from '../../tools/lib/run.mjs';
import { listen } from '../../tools/lib/server.mjs';

export const firefox = findOnPath('firefox-esr') ?? findOnPath('firefox');
export const webKit = findOnPath('xvfb-run') && findOnPath('WebKitWebDriver');

export async function resultInFirefox(address) {
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath: firefox, timeout: 90_000 });
  try {
    const page = await browser.newPage();
    await page.goto(address, { timeout: 90_000 });
    return await page.evaluate('window.result');
  } finally {
    await browser.close();
  }
}

export async function resultInWebKit(address) {
  const { url, close } = await listen(() => {});
  close();
  // In a group of its own, so that the display, the driver and the browser end together.
  const flags = ['-a', webKit, `--port=${new URL(url).port}`, '--host=127.0.0.1'];
  const env = { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: '1' };
  const driver = spawn('xvfb-run', flags, { detached: true, stdio: 'ignore', env });
  const send = async (method, path, body) => {
    const response = await fetch(url + path, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  };
  try {
    for (let tries = 0; tries < 300 && !(await send('GET', 'status').catch(() => false)); tries++) await delay(100);
    const { sessionId } = await send('POST', 'session', {
      capabilities: { alwaysMatch: { timeouts: { script: 120_000 } } },
    });
    await send('POST', `session/${sessionId}/url`, { url: address });
    const result = await send('POST', `session/${sessionId}/execute/sync`, {
      script: 'return window.result',
      args: [],
    });
    await send('DELETE', `session/${sessionId}`);
    return result;
  } finally {
    process.kill(-driver.pid);
  }
}
