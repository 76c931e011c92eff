// Coarser and quicker runs of the comparisons in docs/validation.md.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cavity, cylinder } from '../../tools/validation/flows.mjs';

for (const [reynolds, resolution, tolerance] of [
  [100, 48, 0.02],
  [1000, 96, 0.04],
]) {
  test(`the cavity at Re ${reynolds} is within ${tolerance} of Ghia's`, async () => {
    const { u, v } = await cavity({ reynolds, resolution, dt: 1 / 60, steady: 1e-3 });
    assert.ok(Math.max(u.error, v.error) < tolerance, `${u.error}, ${v.error}`);
  });
}

test('on a coarse grid, a cylinder at Re 100 sheds near the published rate', async () => {
  const { strouhal } = await cylinder({ resolution: 41, settle: 1, periods: 10 });
  assert.ok(strouhal > 0.28 && strouhal < 0.32, `${strouhal}`);
});

test('on a fine grid, it sheds inside the published band, with the published drag and lift', async () => {
  const { strouhal, drag, lift } = await cylinder({ resolution: 123, settle: 1.5, periods: 2 });
  assert.ok(Math.abs(drag / 3.23 - 1) < 0.05 && Math.abs(lift - 1) < 0.1, `${drag}, ${lift}`);
  assert.ok(strouhal >= 0.295 && strouhal <= 0.305, `${strouhal}`);
});
