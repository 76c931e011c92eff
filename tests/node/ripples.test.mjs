// Fewer cases of the comparisons in docs/validation.md.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openEdge, ring, standingWave, thinWall, twoSlits, viscousDecay } from '../../tools/validation/ripples.mjs';
import { within } from '../support/numbers.mjs';

for (const depth of [1, 8, 500]) {
  test(`standing waves ${depth} cells deep have their period within 3%`, async () => {
    for (const [wavelength, isDiagonal] of [
      [6, false],
      [6, true],
      [20, true],
      [100, false],
    ]) {
      within(await standingWave({ wavelength, depth, isDiagonal }), -0.03, 0.03);
    }
  });
}

test("viscosity lowers a wave at Lamb's rate", async () => within(await viscousDecay(), 0.95, 1.05));

test('a ring is round to 2%', async () => within(await ring(6), 0, 0.02));

test('an open edge returns under 5% of a short wave, a long one or a ring', async () => {
  for (const wavelength of [6, 50, undefined]) within(await openEdge({ wavelength, depth: 3 }), 0, 0.05);
});

test('nothing passes a wall one cell thick, and the level stays at zero', async () => {
  for (const degrees of [0, 7, 30, 45, 90, 118, 135]) {
    const { beyond, level } = await thinWall(degrees);
    assert.equal(beyond, 0);
    within(level, 0, 1e-4);
  }
});

test("the two slits' peaks are within 2° of theory", async () => {
  for (const { theory, found } of await twoSlits()) within(found - theory, -2, 2);
});
