import assert from 'node:assert/strict';
import { tag, until } from '../../support/element.mjs';
import { advance, assertNear, tank } from '../../support/gauge.mjs';
import { open, test, testWorkerInChromium } from '../../support/suite.mjs';

const FULL = 'paused floats=".float" pointer="none" style="position:fixed;inset:0;z-index:-1"';
const CRATE = 'position:absolute;left:340px;top:60px;width:120px;height:60px;background:#000';
const crate = (css = '', inside = '') => `<div class="float" style="${CRATE};${css}">${inside}</div>`;
const afloat = (t, content, options) => open(t, tag(tank(), FULL) + content, options);
const top = (page) => page.evaluate(() => document.querySelector('.float, .word').getBoundingClientRect().top);

/** Runs in the page. Where the body and two marks on its element are, in client coordinates. */
async function locate() {
  const [{ x, y, angle }] = await fluid.bodies();
  const marks = [...document.querySelectorAll('.mark')].map((mark) => mark.getBoundingClientRect());
  return {
    x: x * 800,
    y: y * 450,
    angle,
    marks: marks.map(({ x, y, width, height }) => [x + width / 2, y + height / 2]),
  };
}

const MARKS = [0, 100].map((left) => `<i class="mark" style="position:absolute;left:${left}%;top:0"></i>`).join('');
const within = (css, content) => `<div style="position:absolute;inset:0;${css}">${content}</div>`;
for (const [name, content] of Object.entries({
  'a box with transforms and transitions of its own': crate(
    'translate:-20px 5px;rotate:25deg;transform:translate(30%) scale(1.2);transform-origin:0 0;transition:all 5s',
    MARKS,
  ),
  'a lopsided word in a mirror': within(
    'scale:-1.3 1.3;rotate:20deg',
    `<h1 style="margin:110px 300px;font:bold 70px sans-serif"><span class="float" style="position:relative">W..${MARKS}</span></h1>`,
  ),
  'a part of a drawing': `<svg viewBox="0 0 80 45" style="position:absolute"><g class="float"><path d="M30 4l16 2-12 9z"/>
    <circle class="mark" cx="33" cy="6" r=".1"/><circle class="mark" cx="41" cy="7" r=".1"/></g></svg>`,
})) {
  // The first is the one that browsers might differ on.
  (name.includes('transforms') ? test : testWorkerInChromium)(`a float keeps with its body: ${name}`, async (t) => {
    const page = await afloat(t, content);
    const start = await page.evaluate(locate);
    let [furthest, mostTurned, turn] = [0, 0, 0];
    await page.evaluate(() => fluid.inject({ x: 0.45, y: 0.6, radius: 0.15, vx: 1, vy: -3, amount: 0 }));
    for (let moment = 0; moment < 4; moment++) {
      await advance(page, 0.25);
      const now = await page.evaluate(locate);
      const [cos, sin] = [Math.cos, Math.sin].map((of) => of((now.angle * Math.PI) / 180));
      for (const [index, [x, y]] of start.marks.entries()) {
        const [dx, dy, [seenX, seenY]] = [x - start.x, y - start.y, now.marks[index]];
        const miss = Math.hypot(now.x + dx * cos - dy * sin - seenX, now.y + dx * sin + dy * cos - seenY);
        furthest = Math.max(furthest, miss);
      }
      const slope = ({ marks: [[x, y], [toX, toY]] }) => (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
      mostTurned = Math.max(mostTurned, Math.abs(((slope(now) - slope(start) - now.angle + 900) % 360) - 180));
      turn = Math.max(turn, Math.abs(now.angle));
    }
    t.diagnostic(`within ${furthest.toFixed(2)} px and ${mostTurned.toFixed(2)}°`);
    assert.ok(turn > 10 && furthest <= 2 && mostTurned <= 2, `${[turn, furthest, mostTurned]}`);
  });
}

testWorkerInChromium(
  'a float has its density, follows a change of shape in place, and is no part of the scene',
  async (t) => {
    const page = await afloat(t, crate('--plash-density:0.25'));
    const [{ x, y }] = await advance(page, 0);
    assertNear(x * 800, 400, 2);
    assertNear(y * 450, 90, 2);
    const [light] = await advance(page, 2);
    assertNear(light.y, 0.46, 0.05);
    const restyle = (css) => page.evaluate((css) => document.querySelector('.float').setAttribute('style', css), css);
    await restyle(`${CRATE};left:0;width:90px;--plash-density:4`);
    const [changed] = await advance(page, 0);
    assertNear(changed.x, light.x, 0.005);
    const box = await page.evaluate(() => document.querySelector('.float').getBoundingClientRect().toJSON());
    assertNear(box.x + box.width / 2, changed.x * 800, 2);
    assert.ok((await advance(page, 1.5))[0].y > 0.85);
    assert.equal(await page.evaluate(async () => (await fluid.getScene()).objects.length), 1);

    await page.evaluate(() => fluid.addEventListener('error', (event) => event.preventDefault()));
    await restyle(`${CRATE};width:90px;--plash-density:lead`);
    assert.ok((await advance(page, 0.5))[0].y > 0.85);
    assert.deepEqual(await page.evaluate(() => errors), [
      '--plash-density must be a number from 0.001 to 1000, but is "lead"',
    ]);
  },
);

testWorkerInChromium('floats are put back when the attribute, the match or the fluid goes', async (t) => {
  const page = await afloat(t, '<h1 style="font-size:70px"><span class="word float">Word</span></h1>');
  const look = () => {
    const word = document.querySelector('span');
    const { translate, rotate, display } = getComputedStyle(word);
    return `${[translate, rotate, display, word.hasAttribute('style')]}` === 'none,none,inline,false';
  };
  for (const [undo, redo] of [
    [() => fluid.removeAttribute('floats'), () => fluid.setAttribute('floats', '.float')],
    [() => document.querySelector('span').classList.remove('float'), () => fluid.setAttribute('floats', 'span')],
    [() => fluid.remove()],
  ]) {
    assert.equal((await advance(page, 0.3)).length, 1);
    assert.ok((await top(page)) > 100);
    await page.evaluate(undo);
    await until(page, look);
    if (!redo) break;
    assert.deepEqual(await advance(page, 0), []);
    await page.evaluate(redo);
  }
});

testWorkerInChromium('children that float can be clicked, focused, selected and dragged', async (t) => {
  const children = `<button class="float" style="${CRATE};left:100px" onclick="errors.push('click')">Go</button>
    <p class="float" style="${CRATE};margin:0;font-size:44px">word</p>`;
  const page = await open(t, tag(tank(), 'paused floats=".float"').replace('<script', `${children}<script`));
  await advance(page, 0.6);
  assert.ok((await top(page)) > 140);
  await page.getByRole('button', { name: 'Go' }).click();
  assert.equal(await page.evaluate(() => document.activeElement.localName), 'button');
  await page.keyboard.press('Enter');
  assert.deepEqual(await page.evaluate(() => errors), ['click', 'click']);
  await page.getByText('word').dblclick();
  assert.equal(await page.evaluate(() => `${getSelection()}`.trim()), 'word');
  await page.mouse.down();
  await page.mouse.move(650, 100);
  assertNear((await advance(page, 0.6))[1].x, 650 / 800, 0.02);
});

testWorkerInChromium('floats stay put under reduced motion, and where Plash cannot run', async (t) => {
  const page = await open(t, tag(tank(), FULL).replace('<script', `${crate()}<script`));
  await advance(page, 0.3);
  assert.ok((await top(page)) > 100);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await until(page, async () => (await fluid.bodies()).length === 0);
  assert.equal(await top(page), 60);
  assert.ok(await page.locator('.float').isVisible());

  const broken = await afloat(t, crate(), { wait: false, before: () => delete window.WebAssembly });
  await assert.rejects(broken.evaluate(() => fluid.ready));
  assert.equal(await broken.evaluate(() => getComputedStyle(document.querySelector('.float')).translate), 'none');
});
