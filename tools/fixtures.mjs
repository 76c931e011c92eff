// node tools/fixtures.mjs: writes a scene, a link and a save for each engine, with the build in dist/.
// Every later release must open them, so files that exist are kept. Name a folder that is not yet released to write it again.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import jpeg from 'jpeg-js';
import { loadCore, loadFormats } from './lib/built.mjs';
import { landscape } from './lib/landscape.mjs';
import { progress, root } from './lib/run.mjs';

const SMALL = { width: 32, height: 24, seed: 7 };
const PHOTO = `data:image/jpeg;base64,${jpeg.encode({ ...SMALL, data: landscape(32, 24) }).data.toString('base64')}`;

/** One of each shape. */
/** @type {Extract<import('../www/core/index.js').ObjectOf<'water'>, { type: 'wall' | 'gate' }>[]} */
const WALLS = [
  { type: 'wall', id: 'disc', x: 0.8, y: 0.3, radius: 0.08, color: '#c9d2e3' },
  { type: 'wall', shape: 'rectangle', left: 0, top: 0.9, right: 0.2, rounding: 0.02 },
  {
    type: 'wall',
    shape: 'line',
    points: [
      [0.6, 0.9],
      [0.9, 0.7],
    ],
    thickness: 0.05,
  },
  {
    type: 'wall',
    shape: 'polygon',
    points: [
      [0, 0],
      [0.15, 0],
      [0, 0.2],
    ],
  },
  { type: 'wall', shape: 'vessel', left: 0.25, top: 0.3, right: 0.55, bottom: 0.7, thickness: 0.05 },
  { type: 'wall', shape: 'mask', left: 0.9, bottom: 0.15, columns: 2, rows: 2, data: '00 ff*3' },
  { type: 'wall', x: 0.75, y: 0.8, radius: 0.04, erase: true },
  { type: 'gate', id: 'door', shape: 'rectangle', left: 0.35, top: 0.68, right: 0.45, bottom: 0.78, opensAfter: 0.6 },
];

/** @type {import('../www/core/index.js').ObjectOf<'water'>[]} */
const WATER = [
  ...WALLS,
  { type: 'pool', shape: 'rectangle', left: 0.25, top: 0.5, right: 0.55, bottom: 0.7 },
  { type: 'fill', x: 0.4, y: 0.32, count: 12 },
  { type: 'source', id: 'tap', x: 0.65, y: 0.1, rate: 20, gate: 'door', color: '#14f08c' },
  { type: 'drain', x: 0.95, y: 0.98, feeds: 'tap' },
  { type: 'edge', side: 'top', mode: 'open' },
];

/** @type {Record<string, import('../www/core/index.js').Scene>} */
const SCENES = {
  ink: {
    engine: 'ink',
    ...SMALL,
    options: { vorticity: 5, background: '#07080d', colors: ['#ff1f6b', '#00d9ff'] },
    objects: [
      ...WALLS,
      { type: 'source', id: 'tap', x: 0.4, y: 0.15, radius: 0.1, vx: 0.5, vy: 0.2 },
      { type: 'drain', x: 0.95, y: 0.95 },
      { type: 'edge', side: 'right', mode: 'open' },
      { type: 'picture', right: 0.2, top: 0.4, bottom: 0.6, columns: 2, data: 'ff0000ff 0000ffff', restore: 1 },
    ],
  },
  textbook: {
    engine: 'textbook',
    ...SMALL,
    options: { size: 8, viscosity: 0.002, arrows: false },
    objects: [{ type: 'source', id: 'tap', x: 0.4, y: 0.5, rate: 5, vx: 1, pulse: 2 }],
  },
  water: { engine: 'water', ...SMALL, options: { gravity: 2 }, objects: WATER },
  'water-simple': { engine: 'water', ...SMALL, options: { pressure: false, tickRate: 60 }, objects: WATER },
  water3d: {
    engine: 'water3d',
    ...SMALL,
    options: { size: [12, 12, 12], yaw: 20, tickRate: 60 },
    objects: [
      { type: 'wall', shape: 'vessel', from: [3, 2, 3], to: [9, 7, 9] },
      { type: 'gate', id: 'door', from: [5, 7, 5], to: [7, 8, 7], opensAfter: 0.6 },
      { type: 'pool', from: [3, 6, 3], to: [9, 7, 9] },
      { type: 'fill', at: [6, 2, 6], count: 20 },
      { type: 'source', id: 'tap', from: [4, 0, 4], to: [5, 1, 5], rate: 10, gate: 'door' },
      { type: 'drain', from: [0, 11, 0], to: [1, 12, 1] },
    ],
  },
};

/** @type {typeof SCENES} */
const LIQUID_SCENES = {
  gauge: { engine: 'liquid', ...SMALL, options: { resolution: 16, level: 0.4, levelBy: 'area' }, objects: WALLS },
  liquid: {
    engine: 'liquid',
    ...SMALL,
    options: { resolution: 16, gravity: 4, sway: 5, viscosity: 0.001, surfaceTension: 0.002 },
    materials: { gravel: { density: 2.5, friction: 0.8, color: '#888' } },
    objects: [
      ...WALLS,
      { type: 'pool', shape: 'rectangle', left: 0.25, top: 0.5, right: 0.55, bottom: 0.7, color: '#ff9410' },
      { type: 'source', id: 'tap', x: 0.65, y: 0.1, radius: 0.06, rate: 0.05, pulse: 1, gate: 'door' },
      { type: 'drain', x: 0.95, y: 0.98 },
      { type: 'pool', shape: 'rectangle', left: 0.3, top: 0.9, material: 'gravel' },
      { type: 'source', x: 0.1, y: 0.5, radius: 0.06, material: 'smoke', duration: 5 },
      { type: 'heater', x: 0.4, y: 0.6, radius: 0.1, temperature: 0.5 },
      { type: 'body', id: 'ball', x: 0.4, y: 0.4, radius: 0.07, density: 0.6, angle: 10 },
      { type: 'edge', side: 'top', mode: 'open' },
    ],
  },
};

/** @type {typeof SCENES} */
const SECOND_RELEASE = {
  drink: {
    engine: 'liquid',
    ...SMALL,
    options: { resolution: 16, level: [0.3, 0.2], wave: true, fizz: 1, head: 0.1, pourTime: 2, spoutX: 0.3, glass: 1 },
    materials: { wax: { glow: 0.5 } },
    objects: [{ type: 'body', x: 0.3, y: 0.3, radius: 0.1, rounding: 0.03 }],
  },
  liquid3d: {
    engine: 'liquid3d',
    ...SMALL,
    options: {
      tank: [1, 0.5],
      resolution: 8,
      sway: 10,
      gravityHeading: 30,
      viscosity: 0.001,
      yaw: 10,
      floorColor: '#abc',
    },
    objects: [
      { type: 'pool', from: [0, 0.5, 0], to: [0.5, 1, 1] },
      { type: 'wall', from: [0.6, 0.8, 0], to: [0.7, 1, 1], color: '#888' },
      { type: 'source', id: 'tap', shape: 'sphere', at: [0.8, 0.2, 0.5], rate: 0.1, vy: 1, duration: 5 },
      { type: 'drain', from: [0.9, 0.9, 0], to: [1, 1, 0.3] },
      { type: 'body', id: 'ball', shape: 'sphere', at: [0.25, 0.3, 0.5], radius: 0.15, density: 0.4, vz: 0.1 },
      { type: 'body', from: [0.75, 0.5, 0.2], to: [0.95, 0.7, 0.8], friction: 1, bounce: 0.5 },
    ],
  },
  machine: {
    engine: 'liquid',
    ...SMALL,
    options: { resolution: 16, view: 'pressure', arrows: true },
    objects: [
      { type: 'pool', shape: 'rectangle', top: 0.6 },
      { type: 'wall', shape: 'vessel', left: 0.05, top: 0.7, right: 0.2, bottom: 0.9, carries: true },
      { type: 'body', id: 'crank', x: 0.3, y: 0.4, radius: 0.15, spin: 90, friction: 1, bounce: 0.5 },
      { type: 'body', id: 'slide', x: 0.6, y: 0.3, radius: 0.1 },
      { type: 'joint', body: 'crank', motor: 90, strength: 1 },
      { type: 'joint', kind: 'slider', body: 'slide', angle: 90, limits: [0, 0.4], damping: 1 },
      { type: 'joint', kind: 'spring', body: 'slide', to: 'crank', toY: 0.3, stiffness: 2 },
      { type: 'joint', kind: 'rope', body: 'slide', toX: 0.6, toY: 0, length: 0.4 },
      { type: 'sensor', id: 'cup', x: 0.8, y: 0.7, radius: 0.2, threshold: 0.8, material: 'water' },
    ],
  },
  ripples: {
    engine: 'ripples',
    ...SMALL,
    options: { resolution: 16, rain: 20, wind: 0.5, swell: 0.5, caustics: 1, tiles: 0.2, colors: ['#17a5cf'] },
    objects: [
      ...WALLS,
      { type: 'source', id: 'bob', x: 0.65, y: 0.1, frequency: 2, amplitude: 0.01, phase: 90 },
      { type: 'edge', side: 'right', mode: 'open' },
    ],
  },
};

/** A folder never changes once it is released, so what comes later has one of its own. */
const FOLDERS = { 'version-1': SCENES, 'version-1-liquid': LIQUID_SCENES, 'version-1-release-2': SECOND_RELEASE };

const { createSimulation } = await loadCore();
const { writeLink, writePhoto, writeScene } = await loadFormats();
const wanted = Object.entries(FOLDERS).flatMap(([folder, scenes]) =>
  Object.entries(scenes).map(([name, scene]) => ({ folder, name, scene })),
);
for (const { folder, name, scene } of wanted) {
  mkdirSync(join(root, 'tests/fixtures', folder), { recursive: true });
  const simulation = await createSimulation(scene);
  simulation.inject({ x: 0.65, y: 0.5, radius: 0.1, vx: 1, vy: 0 });
  for (let frame = 0; frame < 15; frame++) simulation.step(1 / 60);
  const draft = /** @type {import('../www/playground/formats/draft.js').Draft} */ (scene);
  const photo = name === 'ripples' ? writePhoto(PHOTO, 'contain') : '';
  const files = { json: writeScene(draft), link: `#${await writeLink(draft)}${photo}\n`, plash: simulation.save() };
  simulation.destroy();
  for (const [extension, content] of Object.entries(files)) {
    const file = `tests/fixtures/${folder}/${name}.${extension}`;
    const isKept = existsSync(join(root, file)) && !process.argv.includes(folder);
    if (!isKept) writeFileSync(join(root, file), content);
    progress(`${isKept ? 'kept' : 'wrote'} ${file}`);
  }
}
