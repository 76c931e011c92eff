// Modules that exist only once they have been built, with the types of their sources.

/** @param {string} path */
const load = (path) => import(new URL(`../../dist/${path}`, import.meta.url).href);

/** @returns {Promise<typeof import('../../www/core/index.js')>} */
export const loadCore = () => load('core.js');

/** @returns {Promise<typeof import('../../www/playground/formats/index.js')>} */
export const loadFormats = () => load('site/formats.js');
