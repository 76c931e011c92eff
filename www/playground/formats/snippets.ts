// HTML that puts a scene on another page. A scene's text is data in every one of them.
import { type Engine, type Options, scenes } from '../../core/index.js';
import type { Draft } from './draft.js';
import { type Markup, quoted, spelled } from './markup.js';
import type { PhotoFit } from './photo.js';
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
  photo?: { address: string; fit: PhotoFit };
}

/** JSON that cannot end a script. These signs occur only inside its strings. */
const inert = (json: string): string => json.replace(/[<>&']/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
const shape = ([width, height]: Embedding['size']): string => `aspect-ratio: ${width} / ${height}`;

/** The smallest that runs an engine. */
export const scriptFor = (engine: Engine): string => `plash-${engine}.js`;

export const photoMarkup = ({ address, fit }: NonNullable<Embedding['photo']>): Markup => [
  'img',
  { alt: '', style: `width: 100%; height: 100%; object-fit: ${fit}`, src: address },
];

export function elementSnippet({ scene, options = {}, size, pointer, controls, photo }: Embedding): string {
  const attributes = {
    scene: typeof scene === 'string' && scene,
    // By its name alone, a gauge would have no value.
    level: scene === 'gauge' && options.level === undefined && `${scenes.gauge.options?.level}`,
    options: Object.keys(options).length > 0 && JSON.stringify(options),
    backdrop: photo && 'img',
    pointer: pointer !== 'drag' && pointer,
    controls,
    style: shape(size),
  };
  const json =
    typeof scene === 'string' ? '' : `\n<script type="application/json">\n${inert(writeScene(scene))}</script>\n`;
  const children = `${json}${photo ? spelled(photoMarkup(photo)) : ''}`;
  return spelled(['plash-fluid', attributes]).replace(/(?=<\/plash-fluid>$)/, () => children);
}

/** For a page that has the script beside it. */
export const withScript = (html: string, engine: Engine): string =>
  `<script src="${scriptFor(engine)}"></script>\n${html}\n`;

/** `library` is the text of a one-file script. */
export const withLibrary = (html: string, library: string): string =>
  `${html}\n<script>${library.trim().replace(/<(?=\/?script|!--)/gi, '\\x3c')}</script>\n`;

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
