// npm start
import { buildAll } from './lib/build.mjs';
import { main, Refusal } from './lib/run.mjs';
import { listen, serveSite } from './lib/server.mjs';

const USUAL_PORT = 8080;

await main(async () => {
  const { PORT: stated, HOST: host } = process.env;
  const port = stated ? Number(stated) : USUAL_PORT;
  if (!Number.isInteger(port) || port < 0 || port > 65535) {
    throw new Refusal(`PORT must be a whole number from 0 to 65535, but is "${stated}".`);
  }
  await buildAll();
  const { url } = await listen(serveSite, port, host || undefined).catch((error) => {
    if (!stated && error.code === 'EADDRINUSE') return listen(serveSite, 0, host || undefined);
    throw new Refusal(`cannot serve: ${error.message}. Set PORT or HOST to something else.`);
  });
  console.log(`Plash is running at ${url}`);
});
