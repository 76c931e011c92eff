// A static server for the site. It serves the pages and nothing else of the checkout.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, posix } from 'node:path';
import { root } from './run.mjs';

/** @type {Record<string, string>} */
const TYPES = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.jpg': 'image/jpeg',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
  '.webp': 'image/webp',
};
const PUBLIC = /^\/([\w-]+\.html$|dist\/|www\/)/;

/** @type {import('node:http').RequestListener} */
export async function serveSite(request, response) {
  try {
    const asked = decodeURIComponent(new URL(request.url ?? '/', 'http://site').pathname).replaceAll('\\', '/');
    const path = posix
      .normalize(asked)
      .replace(/\/$/, '/index.html')
      .replace(/^\/llms\.txt$/, '/dist/site/llms.txt');
    if (!PUBLIC.test(path)) throw new Error('not part of the site');
    const body = await readFile(join(root, path));
    const type = TYPES[extname(path)] ?? 'text/plain; charset=utf-8';
    response.writeHead(200, { 'content-type': type, 'cache-control': 'no-cache' }).end(body);
  } catch {
    response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
  }
}

/** @param {import('node:http').RequestListener} listener
 * @returns {Promise<{ url: string, close: () => void }>} */
export function listen(listener, port = 0, host = '127.0.0.1') {
  const server = createServer(listener);
  return new Promise((resolve, reject) => {
    server.once('error', reject).listen(port, host, () => {
      const address = /** @type {import('node:net').AddressInfo} */ (server.address());
      const url = `http://${host.includes(':') ? `[${host}]` : host}:${address.port}/`;
      resolve({ url, close: () => server.close().closeAllConnections() });
    });
  });
}
