// Serves a benchmark's own page at the root, with the site beside it.
import { listen, serveSite } from '../tools/lib/server.mjs';

/** @param {() => [body: string, headers?: Record<string, string>]} present gives the page as it is now */
export const servePage = (present) =>
  listen((request, response) => {
    if (request.url !== '/') return serveSite(request, response);
    const [body, headers] = present();
    response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(body);
  });
