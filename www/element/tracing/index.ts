// The tools by which features follow and trace the page's elements. They are fetched as one, beside those features.
export { drawContent, fitContent } from './boxes.js';
export { Clipping } from './clipping.js';
export * from './masks.js';
export * from './nodes.js';
export { PageWatch } from './page-watch.js';
export { checkReading, isReadable } from './pixels.js';
export * from './rectangles.js';
export * from './revealed.js';
export { Painter } from './silhouette.js';
export { stamp } from './snapshots.js';
export { Stencil } from './stencil.js';
