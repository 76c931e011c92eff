// Frame time, and the figures that the engine gives.
import { find, fluid, make } from '../dom.js';

const PERIOD_MS = 250;

export async function showReadout(frameTime?: number): Promise<void> {
  const stats = await fluid.stats().catch(() => undefined);
  if (!stats) return;
  const figures = {
    Frame: stats.asleep ? 'at rest' : `${(frameTime ?? stats.frameTime).toFixed(1)} ms`,
    Picture: `${stats.width} × ${stats.height}`,
    Particles: stats.particles?.toLocaleString('en'),
    Divergence: stats.particles === undefined ? stats.divergence?.toExponential(1) : undefined,
  };
  const entries = Object.entries(figures).flatMap(([name, text]) =>
    text ? [make('div', {}, make('dt', {}, name), make('dd', {}, text))] : [],
  );
  find('#readout').replaceChildren(...entries);
}

export function connectReadout(): void {
  const panel = find<HTMLDialogElement>('#options');
  let times: number[] = [];
  fluid.addEventListener('frame', ({ detail: { frameTime } }) => {
    if (!panel.open || times.push(frameTime) > 1) return;
    setTimeout(() => {
      void showReadout(times.reduce((sum, time) => sum + time) / times.length);
      times = [];
    }, PERIOD_MS);
  });
}
