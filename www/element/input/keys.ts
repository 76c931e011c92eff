// The keyboard, in the mode `drag`.
import { clamp } from '../../core/clamp.js';
import { Geometry } from '../page/geometry.js';
import { type Point, project } from '../page/projection.js';
import { type Controls, KEYBOARD } from './controls.js';
import { alongPicture } from './positions.js';

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, number> = { '+': 1.1, '=': 1.1, '-': 1 / 1.1 };

/** Arrows move a brush or the camera, Enter presses, and Space pauses. */
export function keys({ view, brush, subscriptions, wake, press, togglePause, orbit }: Controls): void {
  let point = { x: 0.5, y: 0.5 };
  const keydown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [way, zoom] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    const arrow = way && alongPicture(view, ...way);
    const geometry = new Geometry(view);
    const stage = geometry.plane(view.stage);
    const fromStage = (geometry.toPicture() ?? new DOMMatrix()).multiply(stage.matrix).scale(stage.width, stage.height);
    const within = ({ x, y }: Point): Point => ({ x: clamp(x, 0, 1), y: clamp(y, 0, 1) });
    if (event.key === ' ') {
      if (!event.repeat) togglePause();
    } else if (event.key === 'Enter') {
      if (!event.repeat) void brush.begin(KEYBOARD, point, true, press(point));
    } else if (orbit && (zoom || (arrow && !event.shiftKey))) {
      orbit((arrow?.x ?? 0) * -5, (arrow?.y ?? 0) * 5, zoom ?? 1);
    } else if (arrow) {
      const from = point;
      const { width, height } = geometry.plane(view.canvas);
      // A step is a share of what is seen of the picture, which may be larger than the element.
      const step = 0.03 * Math.min(height, stage.height);
      const to = { x: from.x + (arrow.x * step) / width, y: from.y + (arrow.y * step) / height };
      point = within(project(fromStage, within(project(fromStage.inverse(), to))));
      // With Shift it only moves, to reach a gate.
      if (event.shiftKey) brush.end(KEYBOARD);
      else if (!brush.extend(KEYBOARD, point)) {
        void brush.begin(KEYBOARD, from, false);
        brush.extend(KEYBOARD, point);
      }
    } else return;
    event.preventDefault();
    const { x, y } = project(fromStage.inverse(), point);
    view.cursor.hidden = false;
    Object.assign(view.cursor.style, { left: `${x * 100}%`, top: `${y * 100}%` });
    wake();
  };
  subscriptions.listen(view.stage, 'keydown', keydown, { passive: false });
  subscriptions.listen(view.stage, 'keyup blur', (event: KeyboardEvent) => {
    if (event.type === 'blur' || event.key === 'Enter') brush.end(KEYBOARD);
  });
}
