// Frame time, and the figures that the engine gives.
import { find, fluid, make } from '../dom.js';
import { showNotice } from '../messages.js';

const PERIOD_MS = 250;
/** Frames this slow, several in a row, leave the page too stiff to use. */
const [STALL_MS, STALLS] = [1500, 3];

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
  let stalls = 0;
  fluid.addEventListener('frame', ({ detail: { frameTime } }) => {
    stalls = frameTime > STALL_MS ? stalls + 1 : 0;
    if (stalls === STALLS) {
      fluid.pause();
      showNotice('This scene is too heavy for this device, so it has been paused. Undo, or lower its options');
    }
    if (!panel.open || times.push(frameTime) > 1) return;
    setTimeout(() => {
      void showReadout(times.reduce((sum, time) => sum + time) / times.length);
      times = [];
    }, PERIOD_MS);
  });
}
