// What the liquid's tools can put into a scene.
import { type Choice, dot } from '../choices.js';
import { inWords } from '../dom.js';
import type { Draft, DraftObject } from '../formats/draft.js';
import { MATERIALS } from '../formats/materials.js';
import { type Point, rounded } from '../geometry.js';

export const DENSITIES: Choice<number>[] = [
  [0.45, 'Floats'],
  [3, 'Sinks'],
];

/** Every material that a scene can pour, its own among them. */
function materialsOf(scene: Draft): Map<string, string> {
  const all = new Map(Object.entries(MATERIALS));
  for (const [name, row] of Object.entries(scene.materials ?? {})) {
    const color = (row as { color?: string } | null)?.color;
    all.set(name, color ?? all.get(name) ?? MATERIALS.water);
  }
  return all;
}

/** A scene's own names may differ only by their letter case, so they are shown as they are. */
export const materialChoices = (scene: Draft): Choice<string>[] =>
  [...materialsOf(scene)].map(([name, color]) => [
    name,
    Object.hasOwn(MATERIALS, name) ? inWords(name) : name,
    dot(color),
  ]);

const star = Array.from({ length: 10 }, (_, corner): Point => {
  const [reach, angle] = [corner % 2 ? 0.62 : 1.3, (corner * Math.PI) / 5];
  return [reach * Math.sin(angle), -reach * Math.cos(angle)];
});
const hull = Array.from({ length: 13 }, (_, point): Point => {
  const angle = (point * Math.PI) / 12;
  return [-2 * Math.cos(angle), 1.5 * Math.sin(angle) ** 0.6 - 0.9];
});

/** Each shape of body, for a way to place points that are measured in its radius. */
export const BODIES = {
  ball: (place, radius) => ({ x: place([0, 0])[0], y: place([0, 0])[1], radius, color: '#ff5a7a' }),
  box: (place, radius) => ({ ...box(place, 1, 1), rounding: rounded(radius / 8) }),
  plank: (place, radius) => ({ ...box(place, 2.6, 0.36), rounding: rounded(radius / 8), color: '#dba463' }),
  star: (place) => ({ shape: 'polygon', points: star.map(place), color: '#ffc531' }),
  boat: (place, radius) => ({
    shape: 'line',
    points: hull.map(place),
    thickness: rounded(radius / 2),
    color: '#e5483a',
  }),
} satisfies Record<string, (place: (offset: Point) => Point, radius: number) => Omit<DraftObject, 'type'>>;

function box(place: (offset: Point) => Point, across: number, down: number): object {
  const [[left, top], [right, bottom]] = [place([-across, -down]), place([across, down])];
  return { shape: 'rectangle', left, top, right, bottom };
}

/** What the visitor has chosen for the next thing that is poured or placed. */
export interface ToolPresets {
  material: string;
  body: keyof typeof BODIES;
  density: number;
  temperature: number;
  joint: 'hinge' | 'rope' | 'spring';
  motor: number;
  frequency: number;
}

export const USUAL_PRESETS: ToolPresets = {
  material: 'water',
  body: 'ball',
  density: 0.45,
  temperature: 1,
  joint: 'hinge',
  motor: 0,
  frequency: 4,
};

export function newBody({ body, density }: ToolPresets, [x, y]: Point, radius: number, aspect: number): DraftObject {
  const place = ([across, down]: Point): Point => [rounded(x + (across * radius) / aspect), rounded(y + down * radius)];
  return { type: 'body', ...BODIES[body](place, radius), density };
}
