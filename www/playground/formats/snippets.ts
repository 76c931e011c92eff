// HTML that puts a scene on another page. A scene's text is data in every one of them.
import type { Options, Scene } from '../../core/index.js';
import { writeScene } from './scene-file.js';

export interface Embedding {
  /** A whole scene, or the name of a built-in one. */
  scene: Scene | string;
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

/** `library` is the text of plash.js. */
export function blockSnippet(embedding: Embedding, library: string): string {
  return `${element(embedding)}\n<script>${library.trim().replace(/<(?=\/?script|!--)/gi, '\\x3c')}</script>\n`;
}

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
