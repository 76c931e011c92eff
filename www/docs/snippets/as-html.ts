// A snippet as HTML that runs in an empty file, beside the one-file script.
import { indent, type Kind, withGlobal } from './program.js';

export const PLASH_SCRIPT = /<script[^>]* src="[^"]*\bplash(-\w+)?\.js"[^>]*><\/script>\n?/g;

const moduleOf = (code: string): string => `<script type="module">\n${indent(withGlobal(code))}\n</script>`;

/** The name of the last simulation that the code makes and leaves running. */
export const simulationIn = (code: string): string | undefined =>
  [...code.matchAll(/^(?:const|let) (\w+) = await (?:create|load)Simulation\(/gm)]
    .map(([, name]) => name)
    .findLast((name) => !code.includes(`${name}.destroy()`));

/** Code that plays a simulation on `canvas`. The next frame's id is kept in `frame`. */
export const playing = (simulation: string): string => `canvas.width = ${simulation}.width;
canvas.height = ${simulation}.height;
const draw = () => {
  ${simulation}.step(1 / 60);
  canvas.getContext('2d').putImageData(${simulation}.renderImageData(), 0, 0);
  frame = requestAnimationFrame(draw);
};
draw();`;

function coreMarkup(code: string): string {
  const simulation = simulationIn(code);
  if (!simulation) return moduleOf(code);
  const names = "const canvas = document.querySelector('canvas');\nlet frame;";
  return `<canvas style="max-width: 100%"></canvas>\n${moduleOf(`${code}\n\n${names}\n${playing(simulation)}`)}`;
}

/** What goes in the page's body. */
export function markupOf(kind: Kind, code: string): string {
  if (kind === 'page') return code;
  if (kind === 'core') return coreMarkup(code);
  const json = indent(code.replaceAll('</', '<\\/'), '    ');
  return `<plash-fluid>\n  <script type="application/json">\n${json}\n  </script>\n</plash-fluid>`;
}

export function asHtml(kind: Kind, code: string): string {
  const markup = markupOf(kind, code);
  if (/^\s*<!doctype/i.test(markup)) return `${markup}\n`;
  const needsScript = !markup.match(PLASH_SCRIPT) && (kind !== 'page' || /plash-fluid|\bPlash\./.test(markup));
  return `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${needsScript ? '<script src="plash.js"></script>\n' : ''}${markup}\n`;
}
