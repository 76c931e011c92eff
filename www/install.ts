// Defines the element, and gives it engines to run on. Every entry of the package does this.
import type { EngineSet } from './core/engine-set.js';
import { addEngines } from './core/installed.js';
import { PlashFluidElement } from './element/element.js';
import { stamp } from './generated/scene-names.js';

export { engineOfSave, engineOfScene, loadedScenes, setWith } from './core/installed.js';
export { setWorkerSource } from './core/threads/start.js';

/** By this, a later copy of the same version trades engines with the copy that is in charge. */
const ADD_ENGINES = Symbol.for(`plash.addEngines.${stamp}`);

/** A server has no registry. Where a page loads two copies, the first stays in charge, and both give its class. */
export function install(engines: EngineSet): typeof PlashFluidElement {
  const defined = globalThis.customElements?.get('plash-fluid') as typeof PlashFluidElement | undefined;
  addEngines(engines);
  if (!defined) {
    Reflect.defineProperty(PlashFluidElement, ADD_ENGINES, { value: addEngines });
    globalThis.customElements?.define('plash-fluid', PlashFluidElement);
  } else if (defined !== PlashFluidElement) {
    for (const other of Reflect.get(defined, ADD_ENGINES)?.(engines) ?? []) addEngines(other);
  }
  return defined ?? PlashFluidElement;
}

declare global {
  interface HTMLElementTagNameMap {
    'plash-fluid': PlashFluidElement;
  }
}
