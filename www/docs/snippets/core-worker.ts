// Runs a snippet against the core, off the page's thread, and then plays the last simulation that it made.
import type * as Core from '../../core/index.js';
import { messageOf, printed, withGlobal } from './program.js';

/** First the program, and then a message for each further picture. */
export type Request = { code: string; script: string } | 'next';
export type Report = { line: string } | { error: string } | { picture: ImageData | undefined; isLive: boolean };

declare const Plash: typeof Core;
declare function importScripts(address: string): void;

const report = (message: Report): void => postMessage(message);
let live: Core.Simulation | undefined;
let picture: ImageData | undefined;

/** The core's own picture is a view of its memory, all of which a message would copy. */
const pictureOf = (simulation: Core.Simulation): ImageData =>
  new ImageData(simulation.render().slice(), simulation.width);

function follow(simulation: Core.Simulation): Core.Simulation {
  const destroy = simulation.destroy.bind(simulation);
  simulation.destroy = () => {
    if (live === simulation) [picture, live] = [pictureOf(simulation), undefined];
    destroy();
  };
  live = simulation;
  return simulation;
}

async function run(code: string, script: string): Promise<void> {
  importScripts(script);
  const followed: typeof Core = {
    ...Plash,
    createSimulation: (scene) => Plash.createSimulation(scene).then(follow),
    loadSimulation: (bytes) => Plash.loadSimulation(bytes).then(follow),
  };
  await new Function('Plash', `'use strict'; return (async () => {\n${withGlobal(code)}\n})();`)(followed);
}

console.log = console.info = console.warn = (...values) => report({ line: printed(values) });
console.error = (...values) => report({ error: printed(values) });
addEventListener('unhandledrejection', ({ reason }) => report({ error: messageOf(reason) }));
addEventListener('message', async ({ data }: MessageEvent<Request>) => {
  try {
    if (data === 'next') live?.step(1 / 60);
    else await run(data.code, data.script);
    report({ picture: live ? pictureOf(live) : picture, isLive: Boolean(live) });
  } catch (error) {
    report({ error: messageOf(error) });
  }
});
