// What the liquid's tools can put into a scene.
import type { Draft, DraftObject } from '../formats/draft.js';
import { type Point, rounded } from '../geometry.js';

/** The built-in materials, each with a colour to know it by. */
const MATERIALS = {
  water: '#2b8cff',
  oil: '#f2c230',
  honey: '#e08508',
  wax: '#ff4a3d',
  sand: '#dcb878',
  smoke: '#c9d2e3',
};

export const isBuiltIn = (material: string): boolean => Object.hasOwn(MATERIALS, material);

/** Every material that a scene can pour, its own among them. */
export function materialsOf(scene: Draft): Map<string, string> {
  const all = new Map(Object.entries(MATERIALS));
  for (const [name, row] of Object.entries(scene.materials ?? {})) {
    const color = (row as { color?: string } | null)?.color;
    all.set(name, color ?? all.get(name) ?? MATERIALS.water);
  }
  return all;
}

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
}

export function newBody({ body, density }: ToolPresets, [x, y]: Point, radius: number, aspect: number): DraftObject {
  const place = ([across, down]: Point): Point => [rounded(x + (across * radius) / aspect), rounded(y + down * radius)];
  return { type: 'body', ...BODIES[body](place, radius), density };
}
