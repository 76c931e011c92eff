// HTML that puts a scene on another page. A scene's text is data in every one of them.
import { type Options, scenes } from '../../core/index.js';
import type { Figure } from './contours.js';
import type { Draft } from './draft.js';
import { writeScene } from './scene-file.js';

export interface Embedding {
  /** A whole scene, or the name of a built-in one. */
  scene: Draft | string;
  /** What to lay over a built-in scene's options. */
  options?: Options;
  /** The shape to give it. */
  size: [width: number, height: number];
  pointer: string;
  controls: boolean;
}

const quoted = (value: string): string => `"${value.replace(/[&"<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}"`;
/** JSON that can end neither a script nor an attribute in single quotes. These signs occur only inside its strings. */
const inert = (json: string): string => json.replace(/[<>&']/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
const shape = ([width, height]: Embedding['size']): string => `aspect-ratio: ${width} / ${height}`;

function element({ scene, options = {}, size, pointer, controls }: Embedding): string {
  const attributes = [
    typeof scene === 'string' && `scene=${quoted(scene)}`,
    // By its name alone, a gauge would have no value.
    scene === 'gauge' && options.level === undefined && `level="${scenes.gauge.options?.level}"`,
    Object.keys(options).length > 0 && `options='${inert(JSON.stringify(options))}'`,
    pointer !== 'drag' && `pointer=${quoted(pointer)}`,
    controls && 'controls',
    `style="${shape(size)}"`,
  ];
  const child =
    typeof scene === 'string' ? '' : `\n<script type="application/json">\n${inert(writeScene(scene))}</script>\n`;
  return `<plash-fluid ${attributes.filter(Boolean).join(' ')}>${child}</plash-fluid>`;
}

export const tagSnippet = (embedding: Embedding): string => `<script src="plash.js"></script>\n${element(embedding)}\n`;

/** `library` is the text of a one-file script. */
export const withLibrary = (html: string, library: string): string =>
  `${html}\n<script>${library.trim().replace(/<(?=\/?script|!--)/gi, '\\x3c')}</script>\n`;

export const blockSnippet = (embedding: Embedding, library: string): string => withLibrary(element(embedding), library);

export interface Gauge extends Figure {
  /** The shape's, which no other element of the page may have. */
  id: string;
  /** In hundredths. */
  level: number;
  liquid: string;
  glass: string;
  /** Whether scrolling the page shakes it. */
  sways: boolean;
}

export type Markup = [tag: string, attributes: Record<string, string>, ...children: Markup[]];

/** In CSS pixels. */
const GAUGE_SIDE = 240;

export function gaugeTree({ id, path, width, height, level, liquid, glass, sways }: Gauge): Markup {
  const shown = Math.max(Math.round((GAUGE_SIDE * width) / Math.max(width, height)), 1);
  const attributes = { scene: 'gauge', container: `#${id}`, level: `${level}%`, colors: liquid, alt: 'Level' };
  return [
    'plash-fluid',
    { ...attributes, ...(sways && { motion: 'scroll' }), style: `width: ${shown}px; ${shape([width, height])}` },
    ['svg', { id, viewBox: `0 0 ${width} ${height}` }, ['path', { fill: glass, d: path }]],
  ];
}

function spelled([tag, attributes, ...children]: Markup): string {
  const pairs = Object.entries(attributes).map(([name, value]) => ` ${name}=${quoted(value)}`);
  const inner = children.map(spelled).join('');
  return `<${tag}${pairs.join('')}>${tag === 'plash-fluid' ? `\n  ${inner}\n` : inner}</${tag}>`;
}

export const gaugeSnippet = (gauge: Gauge): string => spelled(gaugeTree(gauge));

/** `address` is the embed page with a link's fragment. */
export function iframeSnippet({ size, pointer, controls }: Embedding, address: string): string {
  const source = `${address}${pointer === 'drag' ? '' : `&pointer=${pointer}`}${controls ? '' : '&controls=false'}`;
  const style = `display: block; width: 100%; ${shape(size)}; border: 0`;
  return `<iframe src=${quoted(source)} title="Fluid simulation" loading="lazy" style="${style}"></iframe>\n`;
}

const LOCAL_NAME = /^[^.:]*$|\.(localhost|local|lan|home|home\.arpa|internal|test)$/;
const LOCAL_IPV4 =
  /^(0|10|127|169\.254|172\.(1[6-9]|2\d|3[01])|192\.168|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+)+$/;
const LOCAL_IPV6 = /^\[(::1?\]|f[cd][\da-f]{2}:|fe[89ab][\da-f]:)/;

/** Whether an address works only on this computer or its network. */
export function isLocal(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  return !protocol.startsWith('http') || [LOCAL_NAME, LOCAL_IPV4, LOCAL_IPV6].some((form) => form.test(hostname));
}
