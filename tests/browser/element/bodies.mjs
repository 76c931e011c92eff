// The pointer and the page in a liquid: stirring, pouring, carrying bodies, and obstacles that push.
import assert from 'node:assert/strict';
import { tag, touch, until } from '../../support/element.mjs';
import { advance, assertNear, tank } from '../../support/gauge.mjs';
import { open, test, testWorkerInChromium } from '../../support/suite.mjs';

const ball = (id, x) => ({ type: 'body', id, x, y: 0.5, radius: 0.08 });
const volume = (page) => page.evaluate(async () => (await fluid.stats()).volume);

async function stroke(page, y) {
  await page.mouse.move(200, y);
  await page.mouse.down();
  await page.mouse.move(400, 100, { steps: 3 });
  await page.mouse.up();
}

testWorkerInChromium('a stroke stirs if it begins in liquid, and pours if it begins in air', async (t) => {
  const page = await open(t, tag(tank(), 'paused'));
  const before = await volume(page);
  await stroke(page, 350);
  await until(page, async () => (await fluid.field('u')).data.some((speed) => speed > 0.01));
  await advance(page, 0);
  assert.equal(await volume(page), before);
  await stroke(page, 60);
  await until(page, async (before) => (await fluid.stats()).volume > before + 0.01, before);
});

testWorkerInChromium('inject pours a material, and names one that does not exist', async (t) => {
  const page = await open(t, tag(tank(), 'paused'));
  await page.evaluate(() => fluid.inject({ x: 0.5, y: 0.2, radius: 0.1, material: 'oil' }));
  assert.deepEqual(await page.evaluate(() => Promise.all([fieldAt('oil', 400, 90), fieldAt('oil', 400, 400)])), [1, 0]);
  await assert.rejects(
    page.evaluate(() => fluid.inject({ x: 0.5, y: 0.2, material: 'soup' })),
    /material.*soup/,
  );
});

test('the mouse picks a body up, carries it and throws it, and pours nothing', async (t) => {
  const page = await open(t, tag(tank(ball('ball', 0.25)), 'paused'));
  const before = await volume(page);
  await page.mouse.move(200, 225);
  await page.mouse.down();
  await page.mouse.move(300, 90);
  const [held] = await advance(page, 0.6);
  assert.equal(held.id, 'ball');
  assertNear(held.x, 300 / 800, 0.02);
  assertNear(held.y, 90 / 450, 0.03);
  await page.mouse.move(380, 90);
  await advance(page, 0.04);
  await page.mouse.up();
  const [thrown] = await advance(page, 0.2);
  assert.ok(thrown.x > 440 / 800 && thrown.vy > 0.5, JSON.stringify(thrown));
  assert.equal(await volume(page), before);
});

testWorkerInChromium('two fingers carry two bodies', async (t) => {
  const page = await open(t, tag(tank(ball('left', 0.25), ball('right', 0.75)), 'paused'), { hasTouch: true });
  const fingers = (left, y) => [left, 800 - left].map((x) => [x, y]);
  await touch(page, [fingers(200, 225), fingers(120, 90)], async () => {
    const [left, right] = await advance(page, 0.6);
    assertNear(left.x, 0.15, 0.02);
    assertNear(right.x, 0.85, 0.02);
    assertNear(Math.max(left.y, right.y), 0.2, 0.03);
  });
  for (const { y } of await advance(page, 0.3)) assert.ok(y > 0.4);
});

testWorkerInChromium('Enter holds a body while the arrows carry it', async (t) => {
  const page = await open(t, tag(tank(ball('ball', 0.5)), 'paused'));
  await page.keyboard.press('Tab');
  await page.keyboard.down('Enter');
  for (let press = 0; press < 10; press++) await page.keyboard.press('ArrowUp');
  assertNear((await advance(page, 0.6))[0].y, 0.2, 0.03);
  await page.keyboard.up('Enter');
  assert.ok((await advance(page, 0.3))[0].y > 0.4);
});

testWorkerInChromium('an obstacle that scrolls or moves pushes the liquid', async (t) => {
  const paddle = '<p style="position:absolute;left:300px;top:150px;width:60px;height:300px;margin:0"></p>';
  const fixed = tag(tank(), 'paused obstacles="p" style="position:fixed;inset:0"');
  const page = await open(t, `${fixed}${paddle}<div style="width:3000px;height:9px"></div>`);
  const push = (how) =>
    page.evaluate(async (how) => {
      fluid.reset();
      await fluid.ready;
      const paddle = document.querySelector('p');
      const { volume } = await fluid.stats();
      for (let step = 1; step <= 5; step++) {
        if (how === 'scroll') scrollBy(6, 0);
        else paddle.style.translate = `${6 * step}px`;
        await waitFrames(2);
        fluid.step(1 / 60);
      }
      const { left, right } = paddle.getBoundingClientRect();
      const { vx } = await fluid.sample((how === 'scroll' ? left - 15 : right + 15) / 800, 0.85);
      return [vx, (await fluid.stats()).volume - volume];
    }, how);
  // The paddle goes at 0.8 heights a second.
  for (const [how, speed] of Object.entries({ scroll: -0.8, move: 0.8 })) {
    const [vx, gained] = await push(how);
    assertNear(vx, speed, 0.3);
    assert.equal(gained, 0);
  }
});
