// Takes the pictures of the examples' index by using each example, and writes photo.jpg into those that show it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from './chromium.mjs';
import { EXAMPLES, INLINE_PHOTO, listExamples } from './pages/examples.mjs';
import { progress, Refusal } from './run.mjs';
import { listen, serveSite } from './server.mjs';

/** @typedef {import('playwright-core').Page} Page */

const [WIDTH, SHAPE, QUALITY] = [560, 8 / 5, 72];

/** How each is posed: the window's width, a line to draw across it, a button to press, a slider's value, the height at
 * which to stir, the milliseconds to wait then, an element to bring to the middle, and a style that leaves out what would not read so small.
 * @type {Record<string, { width?: number, line?: [number, number, number, number], press?: string, slide?: string, stir?: number, wait?: number, middle?: string, style?: string }>} */
const POSES = {
  404: { width: 720, wait: 2600 },
  archimedes: { width: 920, slide: '0.3', wait: 6000, middle: '.bench', style: 'h1, p { opacity: 0 }' },
  bare: { width: 640, wait: 1500, middle: 'canvas', style: 'h1, p { visibility: hidden }' },
  bottle: { width: 800, wait: 2500 },
  brewery: { width: 880, wait: 5000, style: 'plash-fluid { width: 270px }' },
  burst: { width: 720, press: 'Book it', wait: 550 },
  cards: { width: 800, wait: 9000 },
  dashboard: { width: 840, wait: 1000, middle: '.tiles', style: 'header, .wide { display: none }' },
  distort: { width: 640, stir: 0.5, wait: 0, middle: 'plash-fluid', style: 'h1, h2, p { visibility: hidden }' },
  gradient: { wait: 500 },
  hero: { wait: 2500, style: ':root { color-scheme: light !important }' },
  logo: { width: 720, press: 'Dissolve', wait: 350 },
  puzzle: {
    width: 640,
    line: [0.22, 0.3, 0.54, 0.66],
    press: 'Pour',
    wait: 2200,
    middle: 'plash-fluid',
    style: '#say, .row { opacity: 0 }',
  },
  rain: { wait: 2500 },
  record: {
    width: 680,
    press: 'Record',
    wait: 2500,
    style:
      '.pair { grid-template-columns: 420px } video, h1 + p { display: none } main { width: 460px; padding-top: 20px }',
  },
  reveal: { width: 720, stir: 0.35, wait: 200 },
  'ripple-button': { width: 480, press: 'Dive in', wait: 300, style: 'p { visibility: hidden; height: 0 }' },
  rocket: { width: 640, wait: 4500 },
  sound: { width: 640, press: 'Play a tune', wait: 4000, middle: 'plash-fluid', style: 'p { opacity: 0 }' },
  texture: {
    width: 560,
    wait: 1000,
    middle: 'canvas',
    style: 'h1, p, button { visibility: hidden } canvas { width: 360px }',
  },
  trail: { width: 800, stir: 0.55, wait: 0, style: ':root { color-scheme: light !important }' },
  transition: { width: 720, press: 'Next page', wait: 380 },
  upload: { width: 480, press: 'Upload', wait: 2900 },
  video: { width: 640, stir: 0.7, wait: 0, middle: 'plash-fluid', style: 'h1, p { visibility: hidden }' },
  'wind-tunnel': { width: 640, wait: 5000, middle: 'plash-fluid', style: 'p, .row { visibility: hidden }' },
};

/** @param {Page} page one of the examples' folder */
async function inlinePhoto(page) {
  const photo = await page.evaluate(async () => {
    const image = Object.assign(new Image(), { src: 'photo.jpg' });
    await image.decode();
    const canvas = Object.assign(document.createElement('canvas'), { width: image.width, height: image.height });
    canvas.getContext('2d')?.drawImage(image, 0, 0);
    return canvas.toDataURL('image/webp', 0.7).split(',')[1] ?? '';
  });
  for (const { name } of listExamples()) {
    const file = join(EXAMPLES, `${name}.html`);
    writeFileSync(file, readFileSync(file, 'utf8').replace(INLINE_PHOTO, photo));
  }
}

/** @param {Page} page
 * @param {string} address
 * @param {(typeof POSES)[string]} pose */
async function photograph(
  page,
  address,
  { width = 960, line, press, slide, stir, wait = 1500, middle, style = '' } = {},
) {
  const height = Math.round(width / SHAPE);
  await page.setViewportSize({ width, height });
  await page.goto(address);
  await page.addStyleTag({ content: `${style} plash-fluid::part(button) { display: none }` });
  await page.evaluate("Promise.all([...document.querySelectorAll('plash-fluid')].map((fluid) => fluid.ready))");
  const centre = () => middle && page.$eval(middle, (element) => element.scrollIntoView({ block: 'center' }));
  await centre();
  if (line) {
    await page.mouse.move(width * line[0], height * line[1]);
    await page.mouse.down();
    await page.mouse.move(width * line[2], height * line[3]);
    await page.mouse.up();
  }
  if (press) await page.getByRole('button', { name: press }).click();
  if (slide) await page.getByRole('slider').first().fill(slide);
  await centre();
  for (let step = 0; stir && step <= 36; step++) {
    await page.mouse.move(width * (0.1 + step / 45), height * (stir - 0.18 * Math.sin(step / 4)));
  }
  await page.waitForTimeout(wait);
  const clip = { x: 0, y: await page.evaluate(() => scrollY), width, height, scale: WIDTH / width };
  const session = await page.context().newCDPSession(page);
  const { data } = await session.send('Page.captureScreenshot', { format: 'webp', quality: QUALITY, clip });
  return Buffer.from(data, 'base64');
}

/** @param {string[]} names of the examples, or none for all */
export async function renewExamplePictures(names) {
  const all = listExamples().map(({ name }) => name);
  const unknown = names.find((name) => !all.includes(name));
  if (unknown) throw new Refusal(`www/examples/index.html has no card for "${unknown}".`);
  const [server, browser] = await Promise.all([listen(serveSite), launchChromium()]);
  try {
    const page = await browser.newPage({ colorScheme: 'dark' });
    await page.goto(`${server.url}www/examples/`);
    await inlinePhoto(page);
    mkdirSync(join(EXAMPLES, 'pictures'), { recursive: true });
    for (const name of names.length ? names : all) {
      progress(`photographing ${name}`);
      const picture = await photograph(page, `${server.url}www/examples/${name}.html`, POSES[name]);
      writeFileSync(join(EXAMPLES, `pictures/${name}.webp`), picture);
    }
  } finally {
    await browser.close();
    server.close();
  }
}
