// Builds the Learn page's script and style, with the Rust functions that learn.html quotes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { SHARED } from '../bundle.mjs';
import { Refusal, root } from '../run.mjs';

/** A function with its doc comment, moved to the left margin. It ends where rustfmt puts its closing brace.
 * @param {string} reference `path#name` */
function rustFunction(reference) {
  const [path = '', name] = reference.split('#');
  const source = readFileSync(join(root, path), 'utf8').replaceAll('\r\n', '\n');
  const pattern = String.raw`^(?: *(?:///|#\[).*\n)*( *)(?:pub\S* )?fn ${name}\b[^]*?\n\1\}$`;
  const [text, indent] = new RegExp(pattern, 'm').exec(source) ?? [];
  if (!text) throw new Refusal(`learn.html quotes the function ${name}, but ${path} has none of that name.`);
  return text.replace(new RegExp(`^${indent}`, 'gm'), '');
}

export async function buildLearn() {
  const quoted = readFileSync(join(root, 'learn.html'), 'utf8').matchAll(/data-rust="([^"]+)"/g);
  const functions = Object.fromEntries([...quoted].map(([, reference = '']) => [reference, rustFunction(reference)]));
  await build({
    ...SHARED,
    entryPoints: [
      { in: 'www/learn/main.ts', out: 'learn' },
      { in: 'www/learn/learn.css', out: 'learn' },
    ],
    outdir: 'dist/site',
    format: 'iife',
    define: { RUST_FUNCTIONS: JSON.stringify(functions) },
  });
}
