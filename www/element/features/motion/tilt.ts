// Which way is down on the screen, by the device's sensors. Where there are none, it never changes.
import type { Point } from '../../page/projection.js';
import type { Subscriptions } from '../../page/subscriptions.js';

/** In g, along the device's own axes: to its right, to its top, and out of the screen. */
type Reading = [x: number, y: number, z: number];

const G = 9.81;
const RADIANS = Math.PI / 180;
/** In g: a hand's tremor, which must not keep the liquid awake. */
const TREMOR = 0.04;

export const UPRIGHT: Point = { x: 0, y: 1 };

/** Calls `changed` with the pull that things on the screen feel, in g. */
export function watchTilt(view: typeof window, subscriptions: Subscriptions, changed: (down: Point) => void): void {
  let down = UPRIGHT;
  let up: Reading | undefined;
  /** iOS gives acceleration the wrong way round. All agree on orientation, so this sums how well the two match. */
  let agreement = 0;
  let [isMoving, isAllowed] = [false, false];

  const take = ([across, along]: Reading): void => {
    isAllowed = true;
    // On an iPad, only the older of these is measured from the edge that the sensors go by.
    // floor: it counts only where it exists.
    const angle = view.orientation ?? view.screen.orientation.angle;
    const { x, y } = new DOMMatrix().rotate(angle).transformPoint({ x: across, y: along });
    // What a device that lies flat lacks of gravity is made up downward, or the liquid would float about.
    const felt = { x: -x, y: y + Math.max(1 - Math.hypot(x, y), 0) };
    const isNear = (other: Point): boolean => Math.hypot(felt.x - other.x, felt.y - other.y) < TREMOR;
    if (isNear(down)) return;
    down = Math.hypot(felt.x, felt.y - 1) < 2 * TREMOR ? UPRIGHT : felt;
    changed(down);
  };
  // floor: a browser that lacks the event never calls this.
  subscriptions.listen(view, 'deviceorientation', ({ beta, gamma }: DeviceOrientationEvent) => {
    if (beta === null || gamma === null) return;
    const level = Math.cos(beta * RADIANS);
    up = [-level * Math.sin(gamma * RADIANS), Math.sin(beta * RADIANS), level * Math.cos(gamma * RADIANS)];
    if (!isMoving) take(up);
  });
  // floor: nor this.
  subscriptions.listen(view, 'devicemotion', ({ accelerationIncludingGravity: felt }: DeviceMotionEvent) => {
    // floor: with no sensor, there are no numbers.
    const reading = [felt?.x, felt?.y, felt?.z];
    if (!reading.every((part) => typeof part === 'number')) return;
    isMoving = true;
    agreement += reading.reduce((sum, part, axis) => sum + part * (up?.[axis] ?? 0), 0);
    take(reading.map((part) => part / (agreement < 0 ? -G : G)) as Reading);
  });
  // iOS asks the visitor, and only within a gesture. A touch that has scrolled is none, so the next one tries again.
  const ask = ({ isTrusted }: Event): void => {
    // floor: without it, there is nobody to ask.
    const sensor = view.DeviceMotionEvent as { requestPermission?(): Promise<unknown> } | undefined;
    if (isAllowed || !isTrusted) return;
    isAllowed = true;
    sensor?.requestPermission?.().catch(() => {
      isAllowed = false;
    });
  };
  // floor: only Safari without a touch screen lacks `touchend`.
  subscriptions.listen(view, 'click touchend', ask, { capture: true });
}
