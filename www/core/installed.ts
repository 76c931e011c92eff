// The engines that a page has loaded, by one entry or by several. The element runs on any of them.
import { sceneEngines } from '../generated/scene-names.js';
import type { EngineSet } from './engine-set.js';
import type { Engine, Scene } from './types.js';

const sets: EngineSet[] = [];
/** Those who wait for an engine that the page may be about to load. */
const waiting = new Set<() => void>();

/** Gives all that there now are. */
export function addEngines(set: EngineSet): readonly EngineSet[] {
  if (!sets.includes(set)) sets.push(set);
  for (const look of waiting) look();
  return sets;
}

/** The built-in scenes of them all. */
export const loadedScenes = (): Record<string, Scene> => Object.assign({}, ...sets.map(({ scenes }) => scenes));

/** What an element with no scene runs. */
export function defaultScene(): string {
  const names = Object.keys(loadedScenes());
  // An engine's first scene is the one that has its name, if there is one.
  return (Object.keys(sceneEngines).find((engine) => names.includes(engine)) ?? names[0]) as string;
}

const pageHasLoaded = (): boolean => globalThis.document?.readyState !== 'loading' && !isDeferring();

/** Deferred and module scripts run while the document is interactive, before `DOMContentLoaded`. */
function isDeferring(): boolean {
  const [timing] = globalThis.document ? performance.getEntriesByType('navigation') : [];
  return (timing as PerformanceNavigationTiming | undefined)?.domContentLoadedEventStart === 0;
}

/** The set that has an engine. If that is no engine at all, any set can say so. */
export async function setWith(engine: unknown): Promise<EngineSet> {
  if (!Object.keys(sceneEngines).includes(engine as string)) return sets[0] as EngineSet;
  const find = (): EngineSet | undefined => sets.find((set) => set.has(engine));
  while (!find() && !pageHasLoaded()) {
    await new Promise<void>((resolve) => {
      waiting.add(resolve);
      document.addEventListener('DOMContentLoaded', () => resolve(), { once: true });
    });
  }
  const set = find();
  if (set) return set;
  const advice = `import 'plash/${engine}', or add the script plash-${engine}.js`;
  throw Object.assign(new RangeError(`the engine "${engine}" is not loaded: ${advice}`), { path: ['engine'] });
}

/** Of a scene, or of the built-in scene of that name. */
export function engineOfScene(scene: Scene | string): unknown {
  if (typeof scene !== 'string') return scene?.engine;
  return Object.keys(sceneEngines).find((engine) => sceneEngines[engine as Engine].includes(scene));
}

export const engineOfSave = (bytes: Uint8Array | ArrayBuffer): unknown => sets[0]?.engineOfSave(bytes);
