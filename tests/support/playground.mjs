// The playground, worked as a visitor works it: by mouse at a desk, and by touch on a phone.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { writeLink } from '../../dist/site/formats.js';
import { until } from './element.mjs';

export const DESK = { viewport: { width: 900, height: 560 } };
export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };
export const SCREENS = Object.entries({ desk: DESK, phone: PHONE });

/** Small, and still until touched, so that the tests take little time and see only what they did. */
export const STILL_INK = {
  engine: 'ink',
  width: 120,
  height: 90,
  seed: 1,
  options: { speed: 0, shading: 0, bloom: 0 },
};

export const svgOf = (content) => `<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100">${content}</svg>`;

export const SMALL_LIQUID = { engine: 'liquid', width: 160, height: 120, seed: 1, options: { resolution: 32 } };

export const near = (actual, expected, slack = 0.02) =>
  assert.ok(Math.abs(actual - expected) < slack, `${actual} is not near ${expected}`);

/** Runs in each page before its own scripts. */
function addHelpers() {
  Object.defineProperty(window, 'fluid', { get: () => document.querySelector('plash-fluid') });
  window.valueAt = async (name, x, y) => {
    const { width, height, data } = await window.fluid.field(name);
    return data[Math.floor(y * height) * width + Math.floor(x * width)];
  };
  window.total = async (name) => (await window.fluid.field(name)).data.reduce((sum, value) => sum + value, 0);
}

export class Visitor {
  /** `scene` is a scene, the name of one, or undefined for the front door. */
  static async open(site, t, screen, scene, address = site.url) {
    const page = await site.open(t, null, screen);
    await page.context().addInitScript(addHelpers);
    await page.goto(scene ? `${address}#${await writeLink(scene)}` : address);
    const visitor = new Visitor(page, screen.hasTouch && (await page.context().newCDPSession(page)));
    await visitor.ready();
    return visitor;
  }

  static async openPaused(site, t, screen, scene) {
    const visitor = await Visitor.open(site, t, screen, scene);
    await visitor.press('Pause');
    return visitor;
  }

  constructor(page, touch) {
    this.page = page;
    this.touch = touch;
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  async ready() {
    await this.page.waitForSelector('#tools label');
    await this.idle();
    await this.page.evaluate(() => fluid.ready);
  }

  /** Waits until no state is being loaded. */
  idle() {
    return this.until(() => !document.querySelector('#stage')?.ariaBusy);
  }

  until(condition, argument) {
    return until(this.page, condition, argument);
  }

  scene() {
    return this.page.evaluate(() => fluid.getScene());
  }

  async objects(type) {
    return (await this.scene()).objects.filter((object) => object.type === type);
  }

  at(name, x, y) {
    return this.page.evaluate((values) => valueAt(...values), [name, x, y]);
  }

  async press(name, role = 'button') {
    const control = this.page.getByRole(role, { name, exact: true }).last();
    await (this.touch ? control.tap() : control.click());
    await this.idle();
  }

  choose(name) {
    return this.press(name, 'radio');
  }

  async fromMenu(name) {
    await this.press('Menu');
    await this.press(name);
  }

  /** Presses at the first point, in fractions of the picture, goes through the others, and lets go. A function after
   * them is awaited first. */
  async drag(...points) {
    const hold = typeof points.at(-1) === 'function' ? points.pop() : undefined;
    const { page, touch } = this;
    const box = await page.locator('#stage canvas').boundingBox();
    const [first, ...rest] = points.map(([x, y]) => ({ x: box.x + x * box.width, y: box.y + y * box.height }));
    const finger = (type, ...touchPoints) => touch.send('Input.dispatchTouchEvent', { type, touchPoints });
    if (touch) await finger('touchStart', first);
    else await page.mouse.move(first.x, first.y).then(() => page.mouse.down());
    for (const point of rest) await (touch ? finger('touchMove', point) : page.mouse.move(point.x, point.y));
    await hold?.();
    await (touch ? finger('touchEnd') : page.mouse.up());
    await this.until(() => !document.body.classList.contains('busy') && !document.querySelector('#stage').ariaBusy);
  }

  /** Advances the fluid by hand, so that nothing depends on the machine's speed. */
  step(seconds) {
    return this.page.evaluate((dt) => fluid.step(dt) ?? fluid.stats(), seconds);
  }

  async addText(words, form) {
    await this.press('Add text or a picture');
    await this.page.getByRole('textbox', { name: 'Text' }).fill(words);
    await this.choose(form);
    await this.press('Add');
  }

  /** Drops a file on a point of the picture. An `svg` is turned into a file of that `type` first. */
  drop({ svg, type = 'image/svg+xml', name = 'picture' }, [x, y] = [0.5, 0.5]) {
    return this.page.evaluate(
      async ([svg, type, name, x, y]) => {
        let blob = new Blob([svg], { type: 'image/svg+xml' });
        if (blob.type !== type) {
          const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
          await image.decode();
          const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
          context.drawImage(image, 0, 0);
          blob = await context.canvas.convertToBlob({ type });
        }
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([blob], name, { type }));
        const box = fluid.shadowRoot.querySelector('canvas').getBoundingClientRect();
        const place = { clientX: box.x + x * box.width, clientY: box.y + y * box.height };
        fluid.dispatchEvent(new DragEvent('drop', { dataTransfer, ...place, bubbles: true, cancelable: true }));
      },
      [svg, type, name, x, y],
    );
  }

  /** The file that `act` downloads. */
  async download(act) {
    const [file] = await Promise.all([this.page.waitForEvent('download'), act()]);
    return { name: file.suggestedFilename(), buffer: await readFile(await file.path()) };
  }

  async openFile({ name, buffer, mimeType = 'application/octet-stream' }) {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.fromMenu('Open a file')]);
    await chooser.setFiles({ name, mimeType, buffer: Buffer.from(buffer) });
  }

  /** What the open Share dialog gives to copy in that form. */
  async shared(form) {
    await this.choose(form);
    return this.until(() => document.querySelector('#share-text').value);
  }

  /** Waits for a notice or a hint that matches. */
  sees(pattern) {
    const said = this.page.locator('#notice:visible, #hint').filter({ hasText: pattern });
    return said.waitFor({ state: 'attached' }).then(() => this.idle());
  }
}
