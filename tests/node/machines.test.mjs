// Coarser runs of the experiments on machines and instruments in docs/validation.md.
import { test } from 'node:test';
import { flap, hangingChain, layers, paddle, pendulum, spring, sunken } from '../../tools/validation/machines.mjs';
import { within } from '../support/numbers.mjs';

test('a pendulum and a spring have their periods, and a heavy swing keeps its size', async () => {
  for (const kind of ['hinge', 'rope']) {
    within((await pendulum(48, { kind, density: 1, degrees: 10 })).period, 0.98, 1.02);
    const { period, kept } = await pendulum(48, { kind, density: 50, degrees: 80 });
    within(period, 0.98, 1.02);
    within(kept, 0.99, 1.001);
  }
  for (const stiffness of [1, 30]) within((await spring(48, { stiffness, density: 1 })).period, 0.98, 1.02);
});

test('a light paddle stays on its pin, a chain hangs still under any load, and a flap seals', async () => {
  const { cells, degrees } = await paddle(48, 10);
  within(cells, 0, 0.1);
  within(degrees, 45, Infinity);
  for (const load of [1, 100]) within(await hangingChain(48, load, 10), 0, 0.05);
  within(await flap(48, 10), 0, 0);
});

test('at rest, pressures, volumes and buoyancy are those of hydrostatics', async () => {
  const { pressure, volume } = await layers(48);
  within(pressure, 0, 0.02);
  within(volume, 0, 0.02);
  for (const lift of Object.values(await sunken(48))) within(lift, 0.97, 1.03);
});
