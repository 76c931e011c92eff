// Writes elements as JSX.
import { indent } from './program.js';

/** React's names that neither the DOM's properties nor a rule can give. */
const PROPS: Record<string, string> = {
  allowfullscreen: 'allowFullScreen',
  autocomplete: 'autoComplete',
  autofocus: 'autoFocus',
  autoplay: 'autoPlay',
  class: 'className',
  for: 'htmlFor',
  spellcheck: 'spellCheck',
  srcset: 'srcSet',
};
/** React would hold a field at its `value`. */
const INPUT_PROPS: Record<string, string> = { checked: 'defaultChecked', value: 'defaultValue' };
const INLINE = /^(a|b|button|code|em|i|img|input|label|output|select|small|span|strong)$/;
const WIDTH = 100;

const camelCase = (name: string): string => name.replace(/[-:]([a-z])/g, (_, letter: string) => letter.toUpperCase());
const quoted = (text: string): string => (/['\\\n]/.test(text) ? JSON.stringify(text) : `'${text}'`);
const isFluid = (element: Element): boolean => element.localName === 'plash-fluid';

/** `style` is read as text, since the browser would spell out shorthands and drop other browsers' prefixes. */
function styleObject(style: string): string {
  const pairs = (style.match(/(?:\([^)]*\)|"[^"]*"|'[^']*'|[^;])+/g) ?? []).flatMap((declaration) => {
    const [, name, value = ''] = /^\s*([\w-]+)\s*:\s*([\s\S]*?)\s*$/.exec(declaration) ?? [];
    return name ? `${name.startsWith('--') ? quoted(name) : camelCase(name)}: ${quoted(value)}` : [];
  });
  return `{ ${pairs.join(', ')} }`;
}

function propName(element: Element, name: string): string {
  if (/^(aria|data)-/.test(name)) return name;
  const known = (element.localName === 'input' && INPUT_PROPS[name]) || PROPS[name];
  if (known) return known;
  for (const property in element) if (property.toLowerCase() === name) return property;
  return camelCase(name);
}

function prop(element: Element, { name, value }: Attr): string {
  if (name === 'style') return `style={${styleObject(value)}}`;
  if (name.startsWith('on')) {
    const type = name
      .slice(2)
      .replace(/^(pointer|mouse|key|touch)(.)/, (_, device, next) => device + next.toUpperCase());
    return `${camelCase(`on-${type}`)}={(event) => { ${value.replace(/\bthis\b/g, 'event.currentTarget')} }}`;
  }
  const key = propName(element, name);
  if (isFluid(element) && /^(options|scene)$/.test(name) && value.trim().startsWith('{'))
    return `${key}={${value.trim()}}`;
  // Of the fluid's attributes, only these mean something when they are empty text.
  const isFlag = isFluid(element)
    ? !/^(alt|level)$/.test(name)
    : typeof Reflect.get(element, key) === 'boolean' || key === 'autoPlay';
  if (isFlag && !value) return key;
  return /["&\n]/.test(value) ? `${key}={${JSON.stringify(value)}}` : `${key}="${value}"`;
}

/** The text of a script or a style, moved to the left margin. */
export function contentOf(element: Element): string {
  const text = (element.textContent ?? '').replace(/^\s*\n|\s+$/g, '');
  return text.replace(new RegExp(`^ {0,${text.search(/\S|$/)}}`, 'gm'), '');
}

function elementAsJsx(element: Element): string {
  if (element.localName === 'style') {
    return `<style>{\`\n${indent(contentOf(element).replace(/[`\\]|\$\{/g, '\\$&'))}\n\`}</style>`;
  }
  const tag = isFluid(element) ? 'PlashFluid' : element.localName;
  const scene = isFluid(element) && element.querySelector(':scope > script[type="application/json"]');
  const props = [...element.attributes].map((attribute) => prop(element, attribute));
  if (scene) props.push(`scene={${contentOf(scene)}}`);
  const inOneLine = [tag, ...props].join(' ');
  const isLong = inOneLine.length > WIDTH || inOneLine.includes('\n');
  const opening = isLong ? `${tag}\n${indent(props.join('\n'))}\n` : inOneLine;
  const children = childrenAsJsx(element);
  if (!children) return `<${opening}${isLong ? '' : ' '}/>`;
  const isBlock = isLong || children.includes('\n') || inOneLine.length + children.length > WIDTH;
  return `<${opening}>${isBlock ? `\n${indent(children)}\n` : children}</${tag}>`;
}

/** Scripts are left out. JSX drops the space at a line's end, so it is spelt out where it shows. */
export function childrenAsJsx(parent: Node): string {
  const nodes = [...parent.childNodes].filter(
    (node) => node instanceof Text || (node instanceof Element && node.localName !== 'script'),
  );
  const isInline = (node?: Node) => node instanceof Element && INLINE.test(node.localName);
  const parts = nodes.map((node, at) => {
    if (node instanceof Element) return elementAsJsx(node);
    const text = node.textContent ?? '';
    const [before, after] = [isInline(nodes[at - 1]), isInline(nodes[at + 1])];
    if (!text.trim()) return before && after ? (text.includes('\n') ? "{' '}\n" : ' ') : '\n';
    const words = text.replace(/\s+/g, ' ').replace(/[{}<>&]/g, "{'$&'}");
    return words.replace(/^ /, before ? ' ' : '\n').replace(/ $/, after ? ' ' : '\n');
  });
  return parts
    .join('')
    .replace(/\n{2,}/g, '\n')
    .trim();
}
