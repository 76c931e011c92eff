import assert from 'node:assert/strict';
import { until } from '../../support/element.mjs';
import { assertNear, settle } from '../../support/gauge.mjs';
import { open, testWorkerInChromium } from '../../support/suite.mjs';

const gauge = (attributes, css = '') =>
  `<plash-fluid level="0.5" options='{ "resolution": 24 }' ${attributes} style="width:200px;height:200px;margin-top:200px;${css}"></plash-fluid>
  <div style="height:3000px"></div>`;
const sleeps = (page) => until(page, async () => (await fluid.stats()).asleep);

/** Runs in the page. Moves something for some frames, and gives the strongest sideways current that came of it. */
async function shake(how) {
  let strongest = 0;
  for (let frame = 1; frame <= 6; frame++) {
    if (how === 'scroll') scrollBy(0, 25);
    else fluid.style.translate = `${frame * 25}px`;
    await waitFrames(1);
    const { vx } = await fluid.sample(0.5, 0.6);
    if (Math.abs(vx) > Math.abs(strongest)) strongest = vx;
  }
  return strongest;
}

for (const [name, how, css] of [
  ['scrolling', 'scroll'],
  ['scrolling past a fixed element', 'scroll', 'position:fixed'],
  ['moving the element', 'move'],
]) {
  testWorkerInChromium(`${name} sloshes the liquid, which then sleeps`, async (t) => {
    const page = await open(t, gauge('motion="scroll"', css));
    await sleeps(page);
    const current = await page.evaluate(shake, how);
    assert.ok(Math.abs(current) > 0.01, `the current is ${current}`);
    await until(page, async () => {
      fluid.step(0.5);
      await waitFrames(1);
      return (await fluid.stats()).asleep;
    });
  });
}

testWorkerInChromium('without scroll, or with a word that means nothing, the page shakes nothing', async (t) => {
  const page = await open(t, gauge('motion="tilt"'));
  await sleeps(page);
  assert.equal(await page.evaluate(shake, 'scroll'), 0);
  await page.evaluate(() => {
    fluid.addEventListener('error', (event) => event.preventDefault());
    fluid.motion = 'scroll wobble';
  });
  await sleeps(page);
  assert.equal(await page.evaluate(shake, 'move'), 0);
  assert.deepEqual(await page.evaluate(() => errors), ['motion must be scroll, tilt or both, but is "scroll wobble"']);
});

/** Runs in the page. Holds the device with the screen's right side 30° down. iOS has a `sign` of −1. */
function lean([angle, sign, screenAngle]) {
  Object.defineProperty(screen.orientation, 'angle', { value: screenAngle ?? angle, configurable: true });
  if (screenAngle !== undefined) window.orientation = angle;
  const turn = ((angle - 30) * Math.PI) / 180;
  const [x, y] = [Math.sin(turn), Math.cos(turn)];
  const [beta, gamma] = [(Math.asin(y) * 180) / Math.PI, -90 * Math.sign(x)];
  dispatchEvent(new DeviceOrientationEvent('deviceorientation', { beta, gamma }));
  const accelerationIncludingGravity = { x: x * 9.81 * sign, y: y * 9.81 * sign, z: 0 };
  if (sign) dispatchEvent(new DeviceMotionEvent('devicemotion', { accelerationIncludingGravity }));
}

testWorkerInChromium('tilt keeps the surface level with the ground, in any orientation of the screen', async (t) => {
  const page = await open(t, gauge('motion="tilt" paused'));
  for (const trial of [
    [0, 1],
    [90, -1],
    [180, 0],
    [270, 1],
    // An iPad measures its screen's angle from another edge.
    [-90, -1, 0],
  ]) {
    await page.evaluate(() => {
      fluid.reset();
      return fluid.ready;
    });
    await page.evaluate(lean, trial);
    assert.ok((await page.evaluate(settle)) < 30);
    const degrees = await page.evaluate(async () => {
      const { width, data } = await fluid.field('liquid');
      const depth = (column) => data.reduce((sum, wet, index) => sum + (index % width === column ? wet : 0), 0);
      return (Math.atan((depth(150) - depth(50)) / 100) * 180) / Math.PI;
    });
    assertNear(degrees, 30, 3);
  }
});

testWorkerInChromium('tilt asks for permission once, and only within a gesture', async (t) => {
  const before = () => {
    window.asked = [];
    DeviceMotionEvent.requestPermission = async () => asked.push(navigator.userActivation.isActive);
  };
  const page = await open(t, gauge('motion="tilt"') + gauge(''), { before });
  await page.evaluate(() => document.body.click());
  assert.deepEqual(await page.evaluate(() => asked), []);
  for (let click = 0; click < 2; click++) await page.mouse.click(500, 100);
  assert.deepEqual(await page.evaluate(() => [asked, errors]), [[true], []]);
});
