// Where an element's scene and options come from.
import { defaultScene } from '../core/installed.js';
import { readText } from '../core/text.js';
import type { Options, Scene } from '../core/types.js';
import { parseJson, sceneScript } from './attributes.js';
import { splitColors } from './display/palette.js';
import { featuresOf } from './features/active.js';

async function fetchText(src: string, base: string): Promise<string> {
  try {
    const response = await fetch(new URL(src, base));
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    return await readText(await response.blob());
  } catch (cause) {
    throw new Error(`Plash could not load ${src}: ${(cause as Error).message}`, { cause });
  }
}

export const impliedScene = (element: Element): Scene | string | undefined =>
  featuresOf(element).find(({ scene }) => scene)?.scene;

/** The scene, or its name: from `scene`, else `src`, else a script child, else a feature. */
export async function findScene(element: Element, stated: Scene | string | null): Promise<Scene | string> {
  if (stated) return stated;
  const src = element.getAttribute('src');
  if (src) return parseJson(src, await fetchText(src, element.baseURI));
  const document = element.ownerDocument;
  // The parser may not have reached the children yet.
  if (document.readyState === 'loading' && !element.nextSibling) {
    await new Promise((resolve) => document.addEventListener('readystatechange', resolve, { once: true }));
  }
  const script = sceneScript(element);
  if (script !== undefined) return parseJson('the scene script', script);
  return impliedScene(element) ?? defaultScene();
}

/** The options that the element's own attributes lay over the scene's. */
export function declaredOptions(element: Element, stated: Options | string | null): Options {
  const options = typeof stated === 'string' ? parseJson('options', stated || '{}') : (stated ?? {});
  if (typeof options !== 'object' || Array.isArray(options)) {
    throw new TypeError(`options must be an object, but is ${JSON.stringify(options)}`);
  }
  const [colors, background] = ['colors', 'background'].map((name) => element.getAttribute(name));
  return { ...options, ...(colors && { colors: splitColors(colors) }), ...(background && { background }) };
}
