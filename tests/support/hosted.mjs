// dist/public as a host serves it: from a subfolder, with nothing else of the checkout.
import { serveSite } from '../../tools/lib/server.mjs';
import { useBrowser } from './browser.mjs';

export const FOLDER = '/any/folder/';

/** As `useBrowser`. `files` are served beside the site: each is a type and a body, by its path. */
export const useHostedSite = (files = {}) =>
  useBrowser((request, response) => {
    const [type, body] = files[request.url] ?? [];
    if (type) return response.writeHead(200, { 'content-type': type }).end(body);
    request.url = request.url.startsWith(FOLDER) ? request.url.replace(FOLDER, '/dist/public/') : '/nowhere';
    return serveSite(request, response);
  });
