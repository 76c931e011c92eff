// The engine `ripples` on a page.
import assert from 'node:assert/strict';
import { until } from '../../support/element.mjs';
import { addPictureHelpers as before } from '../../support/pictures.mjs';
import { open, testWorker, testWorkerInChromium } from '../../support/suite.mjs';

const BOX = 'style="width:240px;height:120px"';
const isStirred = async () => (await fluid.field('height')).data.some(Boolean);

testWorker('still ripples show a photo pixel for pixel, and go back to it and to sleep after a drop', async (t) => {
  const tag = `<plash-fluid scene="ripples" backdrop="canvas" options='{"damping":12}' ${BOX}><canvas width="240" height="120"></canvas></plash-fluid>
    <script>for (let x = 0; x < 240; x++) Object.assign(document.querySelector('canvas').getContext('2d'), { fillStyle: x % 3 ? '#fc3' : '#028' }).fillRect(x, 0, 1, 120)</script>`;
  const page = await open(t, tag, { before });
  const isPhoto = () => gap(picture(), fluid.firstChild.getContext('2d').getImageData(0, 0, 240, 120).data) === 0;
  await until(page, isPhoto);
  await page.evaluate(() => {
    fluid.pause();
    fluid.inject({ x: 0.5, y: 0.5 });
  });
  await until(page, `!(${isPhoto})()`);
  await page.evaluate(() => fluid.play());
  await until(page, isPhoto);
  await until(page, async () => (await workDuring(10)).blits === 0);
});

testWorkerInChromium('a press, a drag and the keyboard each make ripples, and a held press drips', async (t) => {
  const page = await open(
    t,
    `<plash-fluid scene="ripples" options='{"damping":40,"gravity":0.01}' ${BOX}></plash-fluid>`,
  );
  const depth = () => page.evaluate(async () => -Math.min(...(await fluid.field('height')).data));
  const calm = () => page.evaluate(async () => fluid.setField('height', (await fluid.field('height')).data.fill(0)));
  await page.mouse.move(60, 60);
  await page.mouse.down();
  await until(page, isStirred);
  await until(page, async (first) => -Math.min(...(await fluid.field('height')).data) > 1.8 * first, await depth());
  await page.mouse.move(180, 60, { steps: 4 });
  await page.mouse.up();
  await until(page, async () => (await fieldAt('height', 120, 60)) < 0);
  await calm();
  await page.keyboard.press('Enter');
  await until(page, isStirred);
});

testWorkerInChromium('ripples stop at the page’s obstacles, and stay in their container', async (t) => {
  const bar =
    '<hr style="position:absolute;margin:0;left:120px;top:0;width:3px;height:120px;border:0;background:#000">';
  const page = await open(t, `<plash-fluid scene="ripples" obstacles="hr" paused ${BOX}></plash-fluid>${bar}`);
  const beside = await page.evaluate(async () => {
    await fluid.stats();
    fluid.inject({ x: 0.45, y: 0.5 });
    fluid.step(1);
    return [await fieldAt('height', 110, 50), await fieldAt('height', 130, 50)];
  });
  assert.deepEqual(beside.map(Boolean), [true, false]);
  await page.evaluate(() => Object.assign(fluid, { obstacles: null, scene: 'pool', container: 'hr' }).ready);
  await until(page, () => pixel(0.506, 0.5)[3] === 255 && pixel(0.4, 0.5)[3] === 0);
});
