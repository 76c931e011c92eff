// npm start
import { buildEngineScript, buildSite } from './lib/build.mjs';
import { main, progress, Refusal } from './lib/run.mjs';
import { listen, serveSite } from './lib/server.mjs';
import { ENGINES } from './lib/wasm.mjs';

const USUAL_PORT = 8080;

await main(async () => {
  const { PORT: stated, HOST: host } = process.env;
  const port = stated ? Number(stated) : USUAL_PORT;
  if (!Number.isInteger(port) || port < 0 || port > 65535) {
    throw new Refusal(`PORT must be a whole number from 0 to 65535, but is "${stated}".`);
  }
  await buildSite();
  /** Each takes a while, so it is built when it is first asked for, after any that is under way.
   * @type {Map<string, Promise<void>>} */
  const scripts = new Map();
  /** @type {typeof serveSite} */
  const serve = async (request, response) => {
    const engine = ENGINES.find((name) => request.url?.endsWith(`plash-${name}.js`));
    if (engine && !scripts.has(engine)) {
      const built = Promise.all(scripts.values()).then(() => buildEngineScript(engine));
      scripts.set(
        engine,
        built.catch((error) => progress(error.message)),
      );
    }
    await scripts.get(engine ?? '');
    return serveSite(request, response);
  };
  const { url } = await listen(serve, port, host || undefined).catch((error) => {
    if (!stated && error.code === 'EADDRINUSE') return listen(serve, 0, host || undefined);
    throw new Refusal(`cannot serve: ${error.message}. Set PORT or HOST to something else.`);
  });
  console.log(`Plash is running at ${url}`);
});
