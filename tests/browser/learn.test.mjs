// The Learn page, as a reader uses it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root } from '../../tools/lib/run.mjs';
import { serveSite } from '../../tools/lib/server.mjs';
import { assertAccessible, useBrowser } from '../support/browser.mjs';
import { instrument, touch } from '../support/element.mjs';

const PREFIX = '/some/folder';
const site = useBrowser((request, response) => {
  // The site is only under a sub-path, so an absolute link fails.
  request.url = request.url.startsWith(PREFIX) ? request.url.slice(PREFIX.length) : '/missing';
  return serveSite(request, response);
});

/** With reduced motion nothing moves until a button says so, so no test depends on the clock. */
function open(t, options = {}, path = `${PREFIX}/learn.html`) {
  return site.open(t, path, { viewport: { width: 1100, height: 800 }, reducedMotion: 'reduce', ...options });
}

const frames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Scrolls to a chapter's widget, and waits for its first picture. */
async function chapter(page, id) {
  const widget = page.locator(`#${id} .widget`);
  const stage = widget.locator('.stage');
  await stage.evaluate((element) => element.scrollIntoView());
  await widget.locator('.readout p').first().waitFor();
  const text = async () => {
    await frames(page);
    return (await widget.locator('.readout').innerText()).replaceAll('−', '-');
  };
  return {
    widget,
    stage,
    text,
    number: async (pattern) => Number(pattern.exec(await text())[1]),
    async at(i, j, cells) {
      const { width } = await stage.boundingBox();
      return { position: { x: ((i + 0.5) * width) / cells, y: ((j + 0.5) * width) / cells } };
    },
    step: (count = 1) =>
      widget.getByRole('button', { name: /^One / }).evaluate((button, count) => {
        for (let step = 0; step < count; step++) button.click();
      }, count),
    async switchOff(name) {
      await widget.getByLabel(name, { exact: true }).uncheck();
      await frames(page);
    },
  };
}

const chapterIds = (page) => page.locator('main section').evaluateAll((sections) => sections.map(({ id }) => id));

test('from disk, every chapter draws a picture and quotes whole functions of the source', async (t) => {
  const page = await open(t, {}, pathToFileURL(join(root, 'learn.html')).href);
  const ids = await chapterIds(page);
  assert.equal(ids.length, 14);
  assert.deepEqual(
    await page.locator('.chapters a').evaluateAll((links) => links.map(({ hash }) => hash.slice(1))),
    ids,
  );
  for (const id of ids) {
    const { stage } = await chapter(page, id);
    const colors = await stage.evaluate(({ firstChild: canvas }) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer)).size;
    });
    assert.ok(colors >= 3, `${id} has ${colors} colours`);
    const listings = await page.locator(`#${id} figure`).all();
    assert.ok(listings.length > 0, id);
    for (const listing of listings) {
      const [path, name] = (await listing.getAttribute('data-rust')).split('#');
      const shown = await listing.locator('code').textContent();
      const unindented = (text) => text.replace(/^ +|\r/gm, '');
      assert.ok(unindented(readFileSync(join(root, path), 'utf8')).includes(unindented(shown)), name);
      assert.deepEqual(shown.match(/\bfn \w+/g), [`fn ${name}`]);
      assert.equal(shown.split('{').length, shown.split('}').length, name);
    }
  }
});

for (const [colorScheme, width] of [
  ['light', 320],
  ['dark', 1280],
]) {
  test(`${colorScheme}, ${width} px wide: everything fits, and axe finds nothing`, async (t) => {
    const page = await open(t, {
      colorScheme: colorScheme === 'dark' ? 'light' : 'dark',
      viewport: { width, height: 700 },
    });
    await page.getByRole('button', { name: 'Change the theme' }).click();
    await page.reload();
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).colorScheme), colorScheme);
    for (const id of await chapterIds(page)) {
      const { widget } = await chapter(page, id);
      const overflow = await widget.evaluate((box) => box.scrollWidth - box.clientWidth);
      assert.ok(overflow <= 0, `the widget of ${id} overflows by ${overflow} px`);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    await assertAccessible(page);
  });
}

test('the mouse and the keyboard both point, click and drag', async (t) => {
  const page = await open(t);
  const grid = await chapter(page, 'grid');
  await grid.stage.hover(await grid.at(5, 7, 8));
  assert.match(await grid.text(), /ring cell.*5 \+ 8 × 7 = 61/);

  const density = await chapter(page, 'density');
  await density.stage.click(await density.at(8, 1, 10));
  await page.keyboard.press('Enter');
  assert.match(await density.text(), /\(8, 1\): 0\.50/);
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  assert.match(await density.text(), /\(9, 1\): 0\.00/);

  const velocity = await chapter(page, 'velocity');
  await velocity.stage.hover(await velocity.at(8, 2, 12));
  assert.ok((await velocity.number(/u = (\S+),/)) > 0);
  await page.mouse.down();
  await velocity.stage.hover(await velocity.at(4, 2, 12));
  await page.mouse.up();
  assert.ok((await velocity.number(/u = (\S+),/)) < 0);
  await page.keyboard.press('Shift+ArrowDown');
  await page.keyboard.press('ArrowUp');
  assert.match(await velocity.text(), /\(4, 2\): u = 0\.00, v = 1\.00/);
});

test('the weights shown for a trace foretell what the engine puts in that cell', async (t) => {
  const page = await open(t);
  const advection = await chapter(page, 'advection');
  const foretold = new Set();
  for (const [i, j, dt] of [
    [5, 2, '0.4'],
    [6, 2, '0.25'],
    [4, 1, '0.6'],
    [7, 4, '0.6'],
  ]) {
    await advection.widget.getByRole('slider').fill(dt);
    await advection.stage.hover(await advection.at(i, j, 10));
    const [s0, s1, t0, t1] = (await advection.text()).match(/(?<=[st][01] )\S+/g).map(Number);
    assert.ok(Math.abs(s0 + s1 - 1) < 0.011 && Math.abs(t0 + t1 - 1) < 0.011);
    const next = await advection.number(/= (\S+)$/);
    await advection.step();
    assert.equal(await advection.number(/holds (\S+),/), next);
    foretold.add(next);
  }
  assert.equal(foretold.size, 4);
});

test('each chapter shows what its text says', async (t) => {
  const page = await open(t);
  const fade = await chapter(page, 'fade');
  await fade.step();
  assert.match(await fade.text(), /\(4, 4\): 0\.99/);

  const diffusion = await chapter(page, 'diffusion');
  await diffusion.step(40);
  assert.match(await diffusion.text(), /\(4, 4\): 1\.\d\d\s+In all: 6\.00/);

  const sweeps = await chapter(page, 'sweeps');
  for (let sweep = 0, last = Number.POSITIVE_INFINITY; sweep < 8; sweep++) {
    const error = await sweeps.number(new RegExp(`After ${sweep} .* by (\\S+)`));
    assert.ok(error > 0 && error < 0.8 * last, `${error} after ${last}`);
    last = error;
    await sweeps.step();
  }
  await sweeps.step(15);
  assert.match(await sweeps.text(), /After 20 sweeps.*stops here/s);

  const walls = await chapter(page, 'walls');
  await walls.step(120);
  assert.match(await walls.text(), /100%.*\(11, 5\).*u -0\.60, v 0\.40.*\(10, 5\).*u 0\.60, v 0\.40/s);
  await walls.switchOff('Walls');
  await walls.step(120);
  assert.ok((await walls.number(/(\d+)%/)) < 80);

  const projection = await chapter(page, 'projection');
  await projection.step(60);
  const projected = await projection.number(/up: (\S+)/);
  await projection.switchOff('Projection');
  await projection.step(60);
  assert.ok((await projection.number(/up: (\S+)/)) > 3 * projected);

  const order = await chapter(page, 'order');
  await order.step(10);
  assert.match(await order.text(), /Bottom first: out after \d ticks?.*Shuffled: \d+ pixels.*Top first: 10 pixels up/s);
});

test('only pressure levels the U-tube, and the siphon needs both an airtight tube and an open jar', async (t) => {
  const page = await open(t);
  const tube = await chapter(page, 'pressure');
  const gap = async () => (await tube.number(/Left arm: (\d+)/)) - (await tube.number(/Right arm: (\d+)/));
  await tube.step(120);
  assert.ok((await gap()) > 50);
  await tube.widget.getByLabel('Pressure', { exact: true }).check();
  await tube.step(480);
  assert.ok(Math.abs(await gap()) < 6);

  const siphon = await chapter(page, 'siphon');
  const left = async () => {
    await siphon.step(170);
    return siphon.number(/jar: (\d+)/);
  };
  assert.ok((await left()) < 60);
  await siphon.switchOff('The jar is open to the air');
  assert.ok((await left()) > 80);
  await siphon.switchOff('The tube is airtight');
  await siphon.widget.getByLabel('The jar is open to the air').check();
  assert.ok((await left()) > 80);
});

for (const hasTouch of [false, true]) {
  test(`by ${hasTouch ? 'touch' : 'mouse'}, the exercises work at a reader's pace while the pictures play`, async (t) => {
    const page = await open(t, { reducedMotion: 'no-preference', hasTouch });
    const use = (target, place) => (hasTouch ? target.tap(place) : target.click(place));
    const press = ({ widget }, name) => use(widget.getByRole('button', { name }));
    for (const [id, once] of [
      ['sweeps', /After 1 sweep,/],
      ['order', /Top first: 1 pixel up after 1 tick/],
    ]) {
      const lesson = await chapter(page, id);
      await press(lesson, 'Reset');
      await lesson.widget.getByRole('button', { name: 'Play' }).waitFor();
      await press(lesson, /^One /);
      assert.match(await lesson.text(), once);
    }

    const advection = await chapter(page, 'advection');
    await use(advection.stage, await advection.at(3, 3, 10));
    const { x, y } = await advection.widget.getByRole('button', { name: 'One step' }).boundingBox();
    if (!hasTouch) await page.mouse.move(x, y, { steps: 8 });
    await press(advection, 'One step');
    assert.match(await advection.text(), /^\(3, 3\) holds/);

    const fade = await chapter(page, 'fade');
    await press(fade, 'Reset');
    await fade.step(85);
    for (let step = 0; step < 20; step++) {
      await fade.step();
      assert.ok((await fade.number(/\(4, 4\): (\S+)/)) > 0.05);
    }
  });
}

test('a finger that scrolls the page adds no smoke, and one that taps or drags sideways does', async (t) => {
  const page = await open(t, { hasTouch: true, isMobile: true, viewport: { width: 375, height: 667 } });
  const density = await chapter(page, 'density');
  const total = () => density.number(/In all: (\S+)/);
  const stroke = async (across, down, steps = 5) => {
    const { x, y } = await density.stage.boundingBox();
    const moments = Array.from({ length: steps }, (_, step) => [[x + 100 + step * across, y + 200 + step * down]]);
    await touch(page, moments);
    return total();
  };
  await page.evaluate(instrument);
  const [first, top] = [await total(), await page.evaluate('scrollY')];
  const tapped = await stroke(0, 0, 1);
  assert.equal(tapped, first + 0.25);
  const dragged = await stroke(20, 2);
  assert.ok(dragged > tapped + 0.25);
  assert.equal(await stroke(2, -20), dragged);
  assert.ok((await page.evaluate('scrollY')) > top);
});

test('every slider works at both its ends, and the arrows show at any N', async (t) => {
  const page = await open(t, { viewport: { width: 320, height: 700 } });
  for (const id of await chapterIds(page)) {
    for (const slider of await page.locator(`#${id}`).getByRole('slider').all()) {
      const lesson = await chapter(page, id);
      for (const end of ['min', 'max']) {
        await slider.evaluate((input, end) => {
          input.value = input[end];
          input.dispatchEvent(new Event('input', { bubbles: true }));
        }, end);
        if (id !== 'grid') await lesson.step(21);
        assert.doesNotMatch(await lesson.text(), /NaN|Infinity|undefined|off by 0$|\b1 (pixel|tick|sweep)s/m, id);
      }
    }
  }
  const whole = await chapter(page, 'step');
  await whole.text();
  assert.equal(await whole.widget.getByRole('slider').first().inputValue(), '64');
  const orange = () =>
    whole.stage.evaluate(({ lastChild: canvas }) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((red, at) => at % 4 === 0 && red > data[at + 2] + 100).length;
    });
  assert.ok((await orange()) > 200, `${await orange()} pixels of arrows`);
  await whole.switchOff('Arrows');
  await whole.stage.scrollIntoViewIfNeeded();
  await whole.text();
  assert.equal(await orange(), 0);
});

test('a picture starts over by itself only until a reader uses a control, and the siphon never does', async (t) => {
  const page = await open(t, {}, null);
  // Each frame is then worth a tenth of a second.
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    let frames = 0;
    (function count() {
      frames++;
      request(count);
    })();
    window.requestAnimationFrame = (run) => request(() => run(100 * frames));
  });
  await page.goto(new URL(`${PREFIX}/learn.html`, site.url).href);
  const restartsOf = async (id, count) => {
    const { widget, stage } = await chapter(page, id);
    await widget.getByRole('button', { name: 'Play' }).click();
    await stage.scrollIntoViewIfNeeded();
    const restarts = await page.evaluate(async (count) => {
      let restarts = 0;
      const { createSimulation } = Plash;
      window.Plash = { ...Plash, createSimulation: (scene) => ++restarts && createSimulation(scene) };
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
      return restarts;
    }, count);
    await widget.getByRole('button', { name: 'Pause' }).click();
    return restarts;
  };
  await page.locator('#order').getByRole('slider').fill('30');
  assert.equal(await restartsOf('order', 30), 0);
  assert.equal(await restartsOf('velocity', 100), 1);
  assert.equal(await restartsOf('siphon', 100), 0);
});

test('with every stage switched off, a step changes nothing', async (t) => {
  const page = await open(t);
  const whole = await chapter(page, 'step');
  await whole.step(50);
  const cell = async () => {
    // Each time, since scrolling to a checkbox may leave the mouse over another cell.
    await whole.stage.hover(await whole.at(10, 17, 26));
    return /density.*/.exec(await whole.text())[0];
  };
  const early = await cell();
  await whole.step(10);
  const moved = await cell();
  assert.notEqual(moved, early);
  for (const stage of await whole.widget.getByRole('checkbox').all()) await stage.uncheck();
  await whole.step(10);
  assert.equal(await cell(), moved);
});

test('it plays by itself, but not while off screen or paused', async (t) => {
  const page = await open(t, { reducedMotion: 'no-preference' });
  await page.evaluate(() => {
    const { putImageData } = CanvasRenderingContext2D.prototype;
    window.blits = 0;
    CanvasRenderingContext2D.prototype.putImageData = function (...image) {
      window.blits += Number(this.canvas.closest('#step') !== null);
      putImageData.apply(this, image);
    };
  });
  const blitsInAWhile = async () => {
    for (let wait = 0; wait < 3; wait++) await frames(page);
    const before = await page.evaluate('blits');
    for (let wait = 0; wait < 5; wait++) await frames(page);
    return (await page.evaluate('blits')) - before;
  };
  const whole = await chapter(page, 'step');
  await page.waitForFunction('blits > 5');
  await page.evaluate('scrollTo(0, 0)');
  assert.equal(await blitsInAWhile(), 0);
  await whole.widget.getByRole('button', { name: 'Pause' }).click();
  assert.equal(await blitsInAWhile(), 0);
  await whole.widget.getByRole('button', { name: 'Play' }).click();
  assert.ok((await blitsInAWhile()) > 0);
});

test('without WebAssembly the text and the code remain, and each picture says why it is missing', async (t) => {
  const page = await open(t, {}, null);
  await page.addInitScript('delete window.WebAssembly');
  await page.goto(new URL(`${PREFIX}/learn.html`, site.url).href);
  await page.locator('#siphon .failure').waitFor();
  assert.equal(await page.locator('.failure', { hasText: 'WebAssembly' }).count(), 14);
  assert.match(await page.locator('#fade code').last().textContent(), /fn fade/);
});
