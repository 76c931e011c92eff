// npm start
import { buildGaugeScript, buildSite } from './lib/build.mjs';
import { main, progress, Refusal } from './lib/run.mjs';
import { listen, serveSite } from './lib/server.mjs';

const USUAL_PORT = 8080;

await main(async () => {
  const { PORT: stated, HOST: host } = process.env;
  const port = stated ? Number(stated) : USUAL_PORT;
  if (!Number.isInteger(port) || port < 0 || port > 65535) {
    throw new Refusal(`PORT must be a whole number from 0 to 65535, but is "${stated}".`);
  }
  await buildSite();
  // Nothing needs it until someone downloads it, so the site does not wait for it.
  const gaugeScript = buildGaugeScript().catch((error) => progress(error.message));
  /** @type {typeof serveSite} */
  const serve = async (request, response) => {
    if (request.url?.endsWith('plash-liquid.js')) await gaugeScript;
    return serveSite(request, response);
  };
  const { url } = await listen(serve, port, host || undefined).catch((error) => {
    if (!stated && error.code === 'EADDRINUSE') return listen(serve, 0, host || undefined);
    throw new Refusal(`cannot serve: ${error.message}. Set PORT or HOST to something else.`);
  });
  console.log(`Plash is running at ${url}`);
});
