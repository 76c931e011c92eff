// The load of each background. `node benches/load.bench.mjs wash smoke` measures other scenes.
import { setTimeout as delay } from 'node:timers/promises';
import { loadOf } from './page-load.mjs';
import { row } from './table.mjs';

const TARGETS = { gradient: 6, wash: 10, ambient: 10, 'lava-lamp': 14, rain: 12, 'rain on a photo': 0 };
const LEAST_PIXELS = { wash: 768 * 480, ambient: 768 * 480, rain: 768 * 480 };

/** Runs in the page. The display's frames from the next press until a picture that was asked for with its splat. */
function awaitPress() {
  let [isSent, isShown] = [false, false];
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message) {
    isSent ||= message.calls?.at(-1)[1]?.splats?.length > 0;
    postMessage.call(this, message);
  };
  fluid.addEventListener('frame', () => (isShown ||= isSent));
  window.delayed = new Promise((resolve) => addEventListener('pointerdown', resolve, { once: true })).then(async () => {
    let frames = 0;
    for (; !isShown; frames++) await new Promise(requestAnimationFrame);
    Worker.prototype.postMessage = postMessage;
    return frames;
  });
}

async function pressDelay(page) {
  const delays = [];
  for (let press = 0; press < 5; press++) {
    await page.mouse.move(200 + 250 * press, 450);
    await page.evaluate(awaitPress);
    await page.mouse.down();
    delays.push(await page.evaluate(() => window.delayed));
    await page.mouse.up();
    await delay(1500 + 7 * press);
  }
  return delays.sort((a, b) => a - b)[2];
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TARGETS)) {
  const [scene, hasPhoto] = name.split(' on ');
  const grain = scene === 'gradient' ? 'grain="0.2"' : '';
  const photo = hasPhoto ? '<img src="www/examples/photo.jpg" style="width:100%;height:100%;object-fit:cover">' : '';
  const { load, rate, pace, width, height, press } = await loadOf(
    `<plash-fluid id="fluid" scene="${scene}" ${grain} ${photo && 'backdrop="img"'} style="position:fixed;inset:0">${photo}</plash-fluid>`,
    async (page) => ({ ...(await page.evaluate(() => fluid.stats())), press: await pressDelay(page) }),
  );
  const measured = `${load.toFixed(1)} at ${width}×${height}, ${Math.round(rate)} fps, ${pace.toFixed(2)} of real time, a press in ${press} frames`;
  const isWhole = rate >= 23.5 && pace > 0.98 && press <= 2 && width * height >= (LEAST_PIXELS[scene] ?? 0);
  const target = TARGETS[name];
  row(
    `the load of ${scene}${grain && ', with grain'}${photo && ', on a photo'}`,
    measured,
    `${target || ''}`,
    !target || (isWhole && load <= target),
  );
}
