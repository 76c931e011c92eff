// The formats with no DOM, for the build, the fixtures and the tests.
export { traceFigure } from './contours.js';
export { readLink, writeLink } from './link.js';
export { isCutShort, readLinkedPhoto, writePhoto } from './photo.js';
export { readSceneFile, writeScene } from './scene-file.js';
export { coverageOf, filledIn } from './silhouette.js';
export { isLocal } from './snippets.js';
