// Builds the pages, and gathers the site in one folder.
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { build } from 'esbuild';
import { SHARED } from '../bundle.mjs';
import { root } from '../run.mjs';
import { buildDocs } from './docs/index.mjs';
import { buildExamples } from './examples.mjs';
import { buildLearn } from './learn.mjs';
import { buildPlayground } from './playground.mjs';

/** Copies what the pages need into dist/public/, where each file keeps its path. */
export function assembleSite() {
  const site = join(root, 'dist/public');
  rmSync(site, { recursive: true, force: true });
  /** @param {string} folder */
  const filesIn = (folder) =>
    readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(root, join(entry.parentPath, entry.name)).replaceAll(sep, '/'));
  const unneeded = /\.ts$|^www\/(docs|generated|playground|site)\/|^dist\/site\/(formats\.js|llms\.txt)$/;
  const pages = readdirSync(root).filter((file) => file.endsWith('.html'));
  for (const file of [...pages, ...filesIn('www'), ...filesIn('dist')]) {
    if (!unneeded.test(file)) cpSync(join(root, file), join(site, file));
  }
  cpSync(join(root, 'dist/site/llms.txt'), join(site, 'llms.txt'));
  // GitHub Pages would otherwise make pages of its own from the docs' Markdown.
  writeFileSync(join(site, '.nojekyll'), '');
}

/** The header and the styles that the pages share. */
const buildShared = () =>
  build({ ...SHARED, entryPoints: ['www/site/site.ts', 'www/site/site.css'], outdir: 'dist/site', format: 'iife' });

export async function buildPages() {
  mkdirSync(join(root, 'dist/site'), { recursive: true });
  await Promise.all([buildShared(), buildDocs(), buildLearn(), buildPlayground(), buildExamples()]);
}
