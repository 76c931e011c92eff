// What the examples need beyond the package, in forms that a page can load from disk.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { SHARED } from '../bundle.mjs';
import { root } from '../run.mjs';

const THREE_PARTS =
  'BoxGeometry, CanvasTexture, DirectionalLight, HemisphereLight, Mesh, MeshStandardMaterial, PerspectiveCamera, ' +
  'Scene, SRGBColorSpace, WebGLRenderer';

export async function buildExamples() {
  const photo = `data:image/jpeg;base64,${readFileSync(join(root, 'www/examples/photo.jpg'), 'base64')}`;
  const swap = `for (const image of document.querySelectorAll('[src="photo.jpg"]')) image.src = '${photo}';`;
  writeFileSync(join(root, 'dist/site/photo-from-disk.js'), `if (location.protocol === 'file:') ${swap}\n`);
  await build({
    ...SHARED,
    stdin: { contents: `export { ${THREE_PARTS} } from 'three';`, resolveDir: root },
    outfile: 'dist/site/three.js',
    format: 'iife',
    globalName: 'THREE',
  });
}
