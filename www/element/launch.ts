// Makes a session that suits an element.
import { saveBytes } from '../core/checks.js';
import { engineOfSave, engineOfScene, setWith } from '../core/installed.js';
import { open, prepare, type Thread } from '../core/threads/open.js';
import type { Options, Scene } from '../core/types.js';
import { type Capabilities, engines } from '../generated/engines.js';
import { measure, pictureSize } from './display/layout.js';
import { capOf, demandOf } from './display/quality.js';
import { OWN_PREFIX } from './features/feature.js';
import { delay } from './page/delay.js';
import { Session, type SessionOwner } from './session.js';
import { Settings } from './settings.js';
import type { Look } from './viewport.js';

/** Seconds that run unseen, for a still picture with something in it. */
const STILL_AFTER = 2.5;

/** What the attributes say. They are read as late as can be, since they may change on the way. */
export interface Brief {
  thread: Thread;
  look(): Look;
  options(engine: Capabilities): Options;
}

/** `features` resolves when their code has come. `proceed` throws if it is no longer wanted, and `signal` stops the work
 * that the worker has begun. */
export async function launch(
  owner: SessionOwner,
  source: Scene | string,
  brief: Brief,
  features: Promise<unknown>,
  proceed: () => void,
  signal: AbortSignal,
): Promise<Session> {
  const set = await setWith(engineOfScene(source));
  const scene = typeof source === 'string' ? set.scenes[source] : source;
  const { engine, options = {}, objects } = scene ?? {};
  if (!scene || !set.has(engine) || typeof options !== 'object' || Array.isArray(options)) {
    // The core can say what is wrong with it.
    await set.check(source);
    throw new TypeError('scene must be plain data');
  }
  const [descriptions] = await Promise.all([
    set.describeOptions(engine),
    prepare(brief.thread, set.wasmOf(engine)),
    features,
  ]);
  proceed();

  const [{ view }, able] = [owner, engines[engine]];
  const settings = new Settings(view.palette, descriptions, options as Options);
  settings.declare(brief.options(able), (patch) => settings.sent(patch));
  const isFlexible = scene.width === undefined && scene.height === undefined;
  const cap = capOf(demandOf(brief.look(), settings), able);
  const [width, height] = pictureSize(view, able, measure(view) ?? [640, 360], cap);
  const sized = {
    ...scene,
    ...(isFlexible && { width, height }),
    options: settings.current,
    objects: Array.isArray(objects) ? objects.map((object) => view.palette.resolveIn(object)) : objects,
  } as Scene;
  // The core would warm up in one long task, and before the page's walls are there.
  const { warmup, ...cold } = sized;
  if (warmup !== undefined) await set.check(sized);
  const transport = await open(brief.thread, set, ['create', cold], signal);
  return Object.assign(new Session(owner, transport, able, settings, isFlexible), { warmup: warmup ?? 0 });
}

/** Continues a save as it is: the attributes count again when they next change. */
export async function resume(
  owner: SessionOwner,
  bytes: Uint8Array | ArrayBuffer,
  brief: Brief,
  last?: Session,
): Promise<Session> {
  const { canvas, palette } = owner.view;
  const [{ width: lastWidth, height: lastHeight }, view] = [canvas, saveBytes(bytes)];
  // A view is posted with the whole of its buffer.
  const save = view.length < view.buffer.byteLength ? new Uint8Array(view) : view;
  const saved = engineOfSave(save);
  const set = await setWith(saved);
  // The attributes are read first, so that a bad one leaves nothing half made.
  const declared = set.has(saved) ? brief.options(engines[saved]) : {};
  const transport = await open(brief.thread, set, ['load', save]);
  const { engine, options, objects, width, height } = transport.scene;
  // A save may have the page's walls and floats in it, which are read from the page again.
  for (const { id, type } of objects) if (id?.startsWith(OWN_PREFIX) && type !== 'picture') transport.edit(id, null);
  const descriptions = await set.describeOptions(engine);
  // It may have been saved while `motion` was shaking it.
  if (engines[engine].inertia) transport.change('accelerate', 0, 0);
  const settings = new Settings(palette, descriptions, options, declared);
  // A save cannot tell whether its scene stated a size. One that is like the picture it replaces goes on as that did.
  const alike = last?.engine === engines[engine] && Math.abs((width * lastHeight) / (height * lastWidth) - 1) < 0.02;
  if (alike) settings.inherit(last.settings);
  const isFlexible = alike && last.isFlexible;
  return Object.assign(new Session(owner, transport, engines[engine], settings, isFlexible), { isLoaded: true });
}

/** Runs the scene's `warmup` in short tasks, or for a still picture of a scene with none, its first seconds. */
export async function warmUp({ transport, warmup }: Session, isStill: boolean, proceed: () => void): Promise<void> {
  const end = warmup || (isStill ? STILL_AFTER : 0);
  for (let time = 0; end - time > 1e-6; proceed()) {
    time = await transport.ask('warmUp', time, end, warmup ? 'scene' : 'clock');
    if (transport.thread === 'main') await delay();
  }
}
