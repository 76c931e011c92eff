// The classic script: the whole package with the wasm inside, as the global `Plash`.
import './inline.js';

export * from './index.js';
