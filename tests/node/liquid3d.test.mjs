// Coarser runs of the experiments on `liquid3d` in docs/validation.md.
import { test } from 'node:test';
import { damBreak, draught, drawnVolume, levelling, sloshing, thinWall } from '../../tools/validation/liquid3d.mjs';
import { within } from '../support/numbers.mjs';

test('in three dimensions, sloshing along the tank and across its diagonal has its period', async () => {
  for (const isDiagonal of [false, true]) {
    within((await sloshing(24, { tank: [1.2, 0.8], depth: 0.4, isDiagonal })).period, 0.97, 1.03);
  }
});

test("in three dimensions, a dam break's front is Martin and Moyce's", async () => {
  within(await damBreak(20), -0.15, 0.15);
});

test('a sphere floats with its density under', async () => {
  for (const density of [0.2, 0.8]) within((await draught(16, density)).share - density, -0.05, 0.05);
});

test('in three dimensions, stirring loses no drawn volume, and sends nothing through a thin wall', async () => {
  within((await drawnVolume(14, 10)).volume, 0.97, 1.03);
  within(await thinWall(12, 0.3, 8), 0, 0);
});

test('thick liquid levels as lubrication theory says', async () => within(await levelling(12), 0.8, 1.2));
