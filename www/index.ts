import { PlashFluidElement } from './element/element.js';

export * from './core/index.js';
export type { FrameDetail, PlashFluidEventMap } from './element/element.js';
export { PlashFluidElement };

declare global {
  interface HTMLElementTagNameMap {
    'plash-fluid': PlashFluidElement;
  }
}

// A server has no registry, and a page may load two copies.
if (globalThis.customElements && !customElements.get('plash-fluid')) {
  customElements.define('plash-fluid', PlashFluidElement);
}
