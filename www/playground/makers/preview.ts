// Shows the very elements that a maker hands out, without parsing any text, and out of reach of this page's styles.
import { draw, make } from '../dom.js';
import { type Markup, statedIn } from '../formats/markup.js';

const tagOf = (markup: Markup | string): string => (typeof markup === 'string' ? '#text' : markup[0]);

/** Changes only what differs, so that the fluid goes on. */
function match(parent: ParentNode, wanted: (Markup | string)[]): void {
  for (const extra of [...parent.childNodes].slice(wanted.length)) extra.remove();
  wanted.forEach((markup, index) => {
    const [old, tag] = [parent.childNodes[index], tagOf(markup)];
    const create = (): Node =>
      tag === '#text' ? new Text() : ['svg', 'path'].includes(tag) ? draw(tag, {}) : make(tag as 'div');
    const node = old?.nodeName.toLowerCase() === tag ? old : create();
    if (typeof markup === 'string') node.textContent = markup;
    else {
      const [[, attributes, ...children], element] = [markup, node as Element];
      const stated = new Map(statedIn(attributes));
      for (const name of Object.keys(attributes)) if (!stated.has(name)) element.removeAttribute(name);
      for (const [name, value] of stated) if (element.getAttribute(name) !== value) element.setAttribute(name, value);
      match(element, children);
    }
    if (node !== old) old ? old.replaceWith(node) : parent.append(node);
  });
}

export function showPreview(host: Element, markup?: Markup): void {
  match(host.shadowRoot ?? host.attachShadow({ mode: 'open' }), markup ? [markup] : []);
}
