// Runs a snippet against the core in a worker, so that a long step or an endless loop leaves the page alive.
import { make, siteAddress } from '../page.js';
import type { Report, Request } from './core-worker.js';
import type { Runner } from './program.js';

const FRAME_MS = 1000 / 60;
const stillness = matchMedia('(prefers-reduced-motion: reduce)');

export const runAgainstCore: Runner = (code, stage, output, signal) => {
  if (location.protocol === 'file:')
    throw new Error('This snippet runs only where the site is served, as by npm start.');
  const worker = new Worker(siteAddress('dist/site/docs-worker.js'));
  const canvas = make('canvas');
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', `${stage.dataset.title}`);
  let askedAt = 0;
  const ask = (request: Request): void => {
    askedAt = performance.now();
    worker.postMessage(request);
  };
  // Each step is a sixtieth of a second, however fast the screen is.
  const askWhenDue = (): void => {
    if (performance.now() - askedAt > 0.8 * FRAME_MS) ask('next');
    else requestAnimationFrame(askWhenDue);
  };
  worker.onerror = (event) => {
    event.preventDefault();
    output.fail(event.message || 'The worker that runs this snippet could not be loaded.');
  };
  worker.onmessage = ({ data }: MessageEvent<Report>) => {
    if ('line' in data) return output.print(data.line);
    if ('error' in data) return output.fail(data.error);
    const { picture, isLive } = data;
    stage.classList.toggle('empty', !picture);
    if (!picture) return;
    if (!canvas.isConnected) stage.append(Object.assign(canvas, { width: picture.width, height: picture.height }));
    canvas.getContext('2d')?.putImageData(picture, 0, 0);
    if (isLive && !stillness.matches) requestAnimationFrame(askWhenDue);
  };
  ask({ code, script: siteAddress('dist/plash.js') });
  signal.addEventListener('abort', () => {
    worker.onmessage = null;
    worker.terminate();
    canvas.remove();
  });
};
