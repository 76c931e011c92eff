// An element as an SVG file of its own. Every computed style is written in, so the browser draws it as the page does.
import type { Geometry } from '../page/geometry.js';
import { isInSvg, svgOf } from '../page/tree.js';
import { childrenOf, isElement } from './nodes.js';

const SVG = 'http://www.w3.org/2000/svg';
/** What puts an element in its place on the page, which the copy is given anew. */
const PLACEMENT =
  /^(transform|translate|rotate|scale|zoom|perspective|offset|opacity|visibility|position|inset|top|right|bottom|left|margin)|(^|m..-)(width|height|inline-size|block-size)$/;
const ADDRESS = /url\(("(.*?)"|.*?)\)/g;

/** Room around the box, for what overhangs it. */
export const MARGIN = 40;

export interface Replica {
  markup: string;
  /** An image may load nothing, so these must be put in. The markup has `@@n@@` where the nth goes. */
  files: string[];
}

export interface Request {
  /** Styles to lay over the element's own. */
  css?: string;
  /** Whether whatever shows at all is to be opaque. */
  solid?: boolean;
  /** The pseudo-elements to show. The contents then come too, to take up their room. */
  pseudos?: string[];
}

type Values = Map<string, string>;

const valuesOf = (style: CSSStyleDeclaration): Values =>
  new Map([...style].map((name) => [name, style.getPropertyValue(name)]));

/** The `@font-face` rules that may be read, each with the address that its files are relative to. */
function fontRules(sheet: CSSStyleSheet | null): [CSSFontFaceRule, string | null][] {
  try {
    return [...(sheet as CSSStyleSheet).cssRules].flatMap((rule) =>
      rule.cssText.startsWith('@font-face')
        ? [[rule as CSSFontFaceRule, rule.parentStyleSheet?.href ?? null]]
        : fontRules((rule as CSSImportRule).styleSheet),
    );
  } catch {
    return [];
  }
}

export function replicate(
  geometry: Geometry,
  element: Element,
  width: number,
  height: number,
  request: Request,
): Replica {
  const { css = '', solid, pseudos } = request;
  const page = element.ownerDocument;
  // Nothing loads or runs in a document without a window.
  const inert = page.implementation.createHTMLDocument();
  const initial = geometry.probe('display:none', (probe) => valuesOf(getComputedStyle(probe)));
  const [files, ids, copied] = [[] as string[], new Set<string>(), new Set<Element>()];
  let families = '';

  const link = (address: string, base = page.baseURI): string => {
    if (address.startsWith('data:')) return address;
    const [file = '', id = ''] = new URL(address, base).href.split('#');
    if (address[0] !== '#' && file !== page.URL.split('#')[0])
      return `@@${files.push(id ? `${file}#${id}` : file) - 1}@@`;
    ids.add(decodeURIComponent(id));
    return `#${decodeURIComponent(id)}`;
  };
  const linkAll = (text: string, base?: string): string =>
    text.replace(ADDRESS, (_, bare, quoted) => `url("${link(quoted ?? bare, base)}")`);

  const dress = (copy: Element, values: Values, outer?: Values, isTemplate = false): void => {
    const { style } = copy as HTMLElement;
    for (const [name, value] of values) {
      const attribute = copy.getAttribute(name);
      const [isInitial, isSame] = [value === initial.get(name), value === outer?.get(name)];
      // What `<use>` shows inherits from there, and not from where it is kept.
      const isOpen = isTemplate && (isSame || /currentcolor|var\(/i.test(attribute + style.getPropertyValue(name)));
      const isNeedless = outer ? isInitial && (isSame || attribute !== null) : isInitial || PLACEMENT.test(name);
      if (isOpen || isNeedless) continue;
      style.setProperty(name, isSame && attribute === null ? 'inherit' : linkAll(value));
    }
    for (const name of solid ? ['opacity', 'fill-opacity', 'stroke-opacity'] : []) {
      if (Number(values.get(name)) % 1) style.setProperty(name, '1');
    }
    style.animation = 'none';
  };
  const write = (copy: Element, text: string, values: Values): void => {
    copy.append(text);
    if (text.trim()) families += values.get('font-family');
  };

  const copyOf = (source: Element, outer?: Values, isTemplate = false): Element => {
    const values = valuesOf(geometry.style(source));
    const isDrawing = isInSvg(source) || (source.localName === 'svg' && request.css === undefined);
    const copy = isDrawing ? inert.importNode(source) : inert.createElement(source.localName === 'br' ? 'br' : 'span');
    const address = source.matches('a') ? '' : (source as SVGUseElement).href?.baseVal;
    if (address) copy.setAttribute('href', link(address));
    if (!outer) for (const name of ['style', 'transform', 'opacity', 'x', 'y']) copy.removeAttribute(name);
    dress(copy, values, outer, isTemplate);
    copied.add(source);
    // A box keeps its size without its contents.
    const isOpened =
      request.css === undefined || isDrawing || (pseudos && (!outer || values.get('display') === 'inline'));
    // Of the drawing around a part, only the way down to it comes. Opacity along that way is the painter's.
    const way = source.contains(element) && childrenOf(source).find((child) => child.contains(element));
    if (outer && source.contains(element)) (copy as SVGElement).style.opacity = '1';
    for (const child of way ? [way] : isOpened ? childrenOf(source) : []) {
      if (isElement(child)) copy.append(copyOf(child, values, isTemplate || source.matches('defs,symbol')));
      else if (child.nodeType !== Node.COMMENT_NODE) write(copy, (child as Text).data, values);
    }
    for (const pseudo of (!outer && pseudos) || []) {
      const [span, own] = [inert.createElement('span'), valuesOf(getComputedStyle(source, pseudo))];
      dress(span, own, values);
      span.style.visibility = 'visible';
      const strings = own.get('content')?.replace(ADDRESS, '').split(' / ')[0] ?? '';
      for (const [, text = ''] of strings.matchAll(/"((\\.|[^"])*)"/g)) write(span, text.replace(/\\(\W)/g, '$1'), own);
      if (pseudo === '::before') copy.prepend(span);
      else copy.append(span);
    }
    return copy;
  };

  const add = (parent: Element, name: string, attributes: Record<string, number> = {}): Element => {
    const child = parent.appendChild(inert.createElementNS(SVG, name));
    for (const [key, value] of Object.entries(attributes)) child.setAttribute(key, `${value}`);
    return child;
  };
  const whole = { width: Math.ceil(width) + 2 * MARGIN, height: Math.ceil(height) + 2 * MARGIN };
  const file = add(inert.body, 'svg', whole);
  const copy = copyOf(svgOf(element)) as HTMLElement;
  if (request.css === undefined) {
    for (const [key, value] of Object.entries({ x: MARGIN, y: MARGIN, width, height }))
      copy.setAttribute(key, `${value}`);
    copy.style.cssText += 'clip-path:none;-webkit-mask:none';
    file.append(copy);
  } else {
    copy.style.cssText += `box-sizing:border-box;width:${width}px;height:${height}px;${css}`;
    const mat = add(file, 'foreignObject', whole).appendChild(inert.createElement('div'));
    mat.style.padding = `${MARGIN}px`;
    mat.append(copy);
  }

  // Gradients, symbols and the like that are kept elsewhere on the page. Each may name more.
  const definitions = add(file, 'defs');
  for (const id of ids) {
    const source = (element.getRootNode() as Document).getElementById(id);
    const parent = source?.parentElement;
    if (parent && !copied.has(source)) definitions.append(copyOf(source, valuesOf(geometry.style(parent)), true));
  }
  for (const [{ style, cssText }, base] of families ? [...page.styleSheets].flatMap(fontRules) : []) {
    const family = style.getPropertyValue('font-family').replaceAll('"', '');
    if (families.includes(family)) add(definitions, 'style').append(linkAll(cssText, base ?? undefined));
  }
  return { markup: new XMLSerializer().serializeToString(file), files };
}
