// The keys of each engine's objects. tests/node/schema.test.mjs holds them to the real readers.
import type { Engine } from '../../core/index.js';
import { COLOR, choice, flag, integer, type Keys, list, map, number, pickedBy, type Rule, text } from './rules.js';

const position = (description?: string): Rule => number(-1000, 1000, description);
const length = (description: string): Rule => number(0, 1000, `${description}, in picture heights.`);
const points = (fewest: number): Rule => list(list(position(), 2, 2), fewest, 4096, 'Each is [x, y].');
const voxel = (description: string): Rule => list(integer(-1000, 1000), 3, 3, `${description}, as [x, y, z].`);

const NAMES: Keys = { type: text(), id: { ...text('A unique name, for edit().'), maxLength: 256 } };
const CORNERS: Keys = { left: position(), top: position(), right: position(), bottom: position() };
const BITMAP: Keys = {
  ...CORNERS,
  columns: integer(1, 8192),
  rows: integer(1, 8192),
  data: text('Bytes as hex runs, such as "00*120 ff*8".'),
};
const THICKNESS = length('Its thickness');
const LID = flag('Whether the top is closed.');
const SHAPES: Record<string, [keys: Keys, required: string[]]> = {
  circle: [{ x: position(), y: position(), radius: length('Its radius') }, ['x', 'y']],
  rectangle: [{ ...CORNERS, rounding: length('The radius of its corners') }, []],
  line: [{ points: points(1), thickness: THICKNESS }, ['points']],
  polygon: [{ points: points(3) }, ['points']],
  vessel: [{ ...CORNERS, thickness: THICKNESS, lid: LID }, []],
  mask: [BITMAP, ['data']],
};

const plain = (keys: Keys, required: string[] = []): Rule => map({ ...NAMES, ...keys }, ['type', ...required]);

function shaped(keys: Keys): Rule {
  const shapes = Object.entries(SHAPES).map(([name, [own, required]]) => [
    name,
    plain({ shape: text(), ...own, ...keys }, required),
  ]);
  return pickedBy('shape', Object.fromEntries(shapes), 'circle');
}

const color = COLOR;
const on = flag('Whether it runs.');
const speed = number(-10_000, 10_000, 'In heights per second.');
const VELOCITY: Keys = { vx: speed, vy: speed };
const WALL: Keys = { erase: flag('Cuts an opening through earlier walls.'), color };
const SIDE = choice(['left', 'right', 'top', 'bottom', 'all']);

const GATE: Keys = {
  color,
  open: flag('Whether it starts open.'),
  opensAfter: number(0, 1e6, 'Seconds until it opens by itself.'),
};

const INK: Keys = {
  wall: shaped(WALL),
  gate: shaped(GATE),
  source: shaped({
    ...VELOCITY,
    on,
    color,
    rate: number(0, 1e6, 'Strength per second.'),
    heat: number(-1, 1, 'The heat that it gives, for buoyancy.'),
    wander: number(0, 1, 'How far a circle roams from its place.'),
    sway: number(0, 360, 'Degrees that its jet swings to either side.'),
    tempo: number(0, 100, 'Wanders or sways per second.'),
    pulse: number(0, 1e9, 'Seconds from one puff to the next.'),
    cycle: number(0, 1e9, 'Seconds from one colour to the next.'),
    shrinks: flag('Whether a circle shrinks in a picture narrower than 16:9.'),
    until: number(0, 1e9, 'The time at which it stops.'),
  }),
  drain: shaped({ on, rate: number(0, 1e6, 'How fast it takes ink, per second.') }),
  edge: plain(
    {
      ...VELOCITY,
      side: SIDE,
      mode: choice(['closed', 'open', 'sticky', 'inflow']),
      profile: choice(['uniform', 'parabolic'], "An inflow's profile."),
    },
    ['side'],
  ),
  picture: plain({ ...BITMAP, restore: number(0, 1000, 'How fast it returns after stirring, per second.') }, ['data']),
};

const TEXTBOOK: Keys = {
  source: shaped({
    ...VELOCITY,
    on,
    rate: number(0, 1000, 'Density per second.'),
    pulse: number(0, 3600, 'It runs for the first third of each period, in seconds.'),
  }),
};

const WATER_GATE: Keys = { ...GATE, opensWhenRelaxed: flag('Opens once the water has come to rest.') };
const FILL: Keys = {
  count: integer(0, 2 ** 24, 'Particles stacked on its point.'),
  fastForward: integer(1, 1000, 'How many times faster the clock runs until it has filled.'),
};
const tap = (fastest: number): Keys => ({
  on,
  rate: number(0, fastest, 'Particles per second.'),
  gate: text('The id of a gate that must be open for it to run.'),
});

const WATER: Keys = {
  wall: shaped(WALL),
  edge: plain({ side: SIDE, mode: choice(['closed', 'open']) }, ['side']),
  gate: shaped(WATER_GATE),
  source: shaped({ ...tap(1e7), ...VELOCITY, color }),
  drain: shaped({ on, feeds: text('The id of a source that gives back what it takes.') }),
  fill: plain({ ...FILL, x: number(0, 1), y: number(0, 1), color }, ['x', 'y']),
  pool: shaped({ color, shuffle: flag('Lists its particles in random order.') }),
};

const boxed = (keys: Keys): Rule =>
  plain({ from: voxel('Its first corner'), to: voxel('Its opposite corner'), ...keys }, ['from', 'to']);

const WATER_3D: Keys = {
  wall: pickedBy(
    'shape',
    {
      box: boxed({ ...WALL, shape: text() }),
      vessel: boxed({ ...WALL, shape: text(), thickness: integer(1, 256, 'In voxels.'), lid: LID }),
    },
    'box',
  ),
  gate: boxed(WATER_GATE),
  source: boxed(tap(1e6)),
  drain: boxed({ on }),
  fill: plain({ ...FILL, at: voxel('Its point') }, ['at']),
  pool: boxed({}),
};

export const OBJECT_LISTS: Record<Engine, Rule> = {
  ink: list(pickedBy('type', INK), 0, 4096),
  textbook: list(pickedBy('type', TEXTBOOK), 0, 4096),
  water: list(pickedBy('type', WATER), 0, 4096),
  water3d: list(pickedBy('type', WATER_3D), 0, 256),
};
