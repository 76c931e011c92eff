// The tools of a scene that is seen through a camera.

import { clamp } from '../../core/clamp.js';
import { fluid } from '../dom.js';
import { withObject, withOptions, without } from '../edits.js';
import type { Draft, DraftObject } from '../formats/draft.js';
import { gap, type Point, rounded } from '../geometry.js';
import { showHint } from '../messages.js';
import { objectsOf } from '../scene.js';
import { aspectOf, drafting, following, type Gesture, type Press } from './press.js';

type Place = [x: number, y: number, z: number];

/** Degrees of yaw and of pitch for a CSS pixel, as the element has them. */
const TURNING = [-0.4, 0.3] as const;
const COLORS = { ball: '#ff6a3d', box: '#ffc233' };

/** The camera without its perspective, which is near enough to aim by. Lengths are in tank heights, from its middle. */
function viewOf({ options }: Draft, aspect: number) {
  const [width = 1.8, depth = 0.9] = options?.tank ?? [];
  const [yaw, pitch] = [options?.yaw ?? 30, options?.pitch ?? 25].map((degrees) => (degrees * Math.PI) / 180) as Point;
  const across = Math.hypot(width, depth);
  const span = (1.12 * Math.max(Math.cos(pitch) + across * Math.sin(pitch), across / aspect)) / (options?.zoom ?? 1);
  const right: Place = [Math.cos(yaw), 0, Math.sin(yaw)];
  const down: Place = [Math.sin(yaw) * Math.sin(pitch), Math.cos(pitch), -Math.cos(yaw) * Math.sin(pitch)];
  return { size: [width, 1, depth] as Place, span, right, down };
}

export function turn({ editor, point, box }: Press): Gesture {
  const { yaw = 30, pitch = 25 } = editor.scene.options ?? {};
  return following(([x, y]) => {
    const [across, down] = [(x - point[0]) * box.width * TURNING[0], (y - point[1]) * box.height * TURNING[1]];
    if (!across && !down) return;
    const camera = { yaw: rounded((Number(yaw) + across) % 360), pitch: rounded(clamp(Number(pitch) + down, 5, 85)) };
    editor.preview(withOptions(editor.scene, camera));
  });
}

/** Drops a ball or a box from under the pointer, halfway into the tank. */
export function dropIntoTank({ editor, box, radius, presets }: Press): Gesture {
  const aspect = aspectOf(box);
  const { size, span, right, down } = viewOf(editor.scene, aspect);
  const reach = clamp(rounded(radius * span * 1.2), 0.03, Math.min(...size) / 2.2);
  const bodyAt = ([x, y]: Point): DraftObject => {
    const place = (offset: number): number[] =>
      size.map((side, axis) => {
        const along = ((right[axis] ?? 0) * (x - 0.5) * aspect + (down[axis] ?? 0) * (y - 0.5)) * span;
        return rounded(clamp((clamp(side / 2 + along, reach, side - reach) + offset) / side, 0, 1));
      });
    const isBox = presets.body === 'box';
    const shape = isBox
      ? { from: place(-0.8 * reach), to: place(0.8 * reach) }
      : { shape: 'sphere', at: place(0), radius: reach };
    return { type: 'body', ...shape, density: presets.density, color: COLORS[isBox ? 'box' : 'ball'] } as DraftObject;
  };
  const ring = ([x, y]: Point): DraftObject => ({ type: 'sensor', x, y, radius: reach / span });
  return drafting(ring, (last) => editor.preview(withObject(editor.scene, bodyAt(last))));
}

export function eraseInTank({ editor, point, box }: Press): undefined {
  const [{ scene }, aspect] = [editor, aspectOf(box)];
  const { size, span, right, down } = viewOf(scene, aspect);
  void fluid.bodies().then((bodies) => {
    const misses = bodies.map(({ x, y, z = 0.5 }) => {
      const along = (axis: Place): number =>
        [x, y, z].reduce((sum, at, index) => sum + (at - 0.5) * (size[index] ?? 1) * (axis[index] ?? 0), 0) / span;
      return gap([0.5 + along(right) / aspect, 0.5 + along(down)], point, aspect);
    });
    const nearest = Math.min(...misses);
    const body = objectsOf(scene).find(({ id }) => nearest < 0.16 && id === bodies[misses.indexOf(nearest)]?.id);
    if (!body) showHint('Press a body to take it out');
    else if (scene === editor.scene) editor.change(without(scene, [body]));
  });
}
