// Puts the script beside the examples, and makes the page that shows each one with its source.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import highlighter from 'highlight.js/lib/common';
import { SHARED } from '../bundle.mjs';
import { root } from '../run.mjs';

export const EXAMPLES = join(root, 'www/examples');
/** A photo that is written into an example. */
export const INLINE_PHOTO = /(?<=data:image\/webp;base64,)[^"]*/g;
const CARD = /dist\/examples\/([\w-]+)\.html">\s*<img[^>]*>\s*<strong>(.+?)<\/strong>\s*([^<]+?)\s*<\/a>/g;

/** The examples, as the cards of their index list them. `title` and `summary` are markup. */
export const listExamples = () =>
  [...readFileSync(join(EXAMPLES, 'index.html'), 'utf8').matchAll(CARD)].map(
    ([, name = '', title = '', summary = '']) => ({ name, title, summary }),
  );

/** @param {ReturnType<typeof listExamples>[number]} example */
function viewerOf({ name, title, summary }) {
  const source = readFileSync(join(EXAMPLES, `${name}.html`), 'utf8');
  const shortened = source.replace(INLINE_PHOTO, '…');
  const address = `../../www/examples/${name}.html`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Plash examples</title>
<meta name="description" content="${summary.replaceAll('"', '&quot;')}">
<link rel="icon" href="data:,">
<script src="../site/site.js"></script>
<link rel="stylesheet" href="../site/site.css">
<link rel="stylesheet" href="viewer.css">
<script src="viewer.js" defer></script>
</head>
<body>
<site-header current="examples"></site-header>
<main>
<div class="bar">
<h1>${title}</h1>
<p class="summary">${summary}</p>
<button type="button" id="show-source" aria-expanded="false" aria-controls="source">Source</button>
<button type="button" id="copy" aria-live="polite">Copy</button>
<a class="button" href="${address}">Open alone</a>
</div>
<div class="panes">
<iframe src="${address}" title="The example" allow="accelerometer *; gyroscope *; microphone *"></iframe>
<div id="source" hidden>
<p>Save <a id="download" href="${address}" download="${name}.html">${name}.html</a> and
<a href="../plash.js" download>plash.js</a> in one folder, and open the page.
${shortened === source ? '' : 'The photo’s data is left out below, but is in the file and in what Copy gives.'}
<strong id="notice" role="status"></strong></p>
<pre tabindex="0" role="group" aria-label="The source"><code>${highlighter.highlight(shortened, { language: 'html' }).value}</code></pre>
</div>
</div>
</main>
<script type="application/json" id="whole-source">${JSON.stringify(source).replaceAll('<', '\\u003c')}</script>
</body>
</html>
`;
}

export async function buildExamples() {
  const outdir = join(root, 'dist/examples');
  rmSync(outdir, { recursive: true, force: true });
  mkdirSync(outdir);
  copyFileSync(join(root, 'dist/plash.js'), join(EXAMPLES, 'plash.js'));
  for (const example of listExamples()) writeFileSync(join(outdir, `${example.name}.html`), viewerOf(example));
  const entryPoints = ['www/examples/gallery/viewer.ts', 'www/examples/gallery/viewer.css'];
  await build({ ...SHARED, entryPoints, outdir, format: 'iife' });
}
