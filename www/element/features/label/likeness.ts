// A copy of a label that is laid out as it is, and has nothing but its text and its icons.

/** What sets the place and the shape of a letter. */
const SHAPING =
  /^(font|text-(?!shadow|decoration-color|emphasis-color)|letter|word|line|white|hyphens|tab-|display|position|margin-[trbl]|padding-[trl]|padding-bottom|border-\w+-(width|style)|box-sizing|flex|grid|(row|column)-gap|align|justify|order|float|clear|transform|translate|rotate|scale|zoom|opacity|vertical|writing|direction|unicode|overflow-[xyw]|visibility|fill|stroke|(min|max)-[wh]|-webkit-font|-moz-osx)/;
/** What follows from its text too, and so is read each time. */
const PLACING = [
  'width',
  'height',
  'top',
  'right',
  'bottom',
  'left',
  'grid-template-columns',
  'grid-template-rows',
  'transform-origin',
];
const SVG = 'http://www.w3.org/2000/svg';

export class Likeness {
  /** Reading a whole style is slow, and a figure may count up in every frame. */
  #styles = new WeakMap<Element, { mark: string; text: string }>();

  /** Any style may have changed. */
  forget(): void {
    this.#styles = new WeakMap();
  }

  of(node: Node): Node {
    if (node.nodeType !== 1) return node.cloneNode();
    const element = node as Element;
    const isDrawing = element.namespaceURI === SVG;
    const isBreak = element.localName === 'br';
    const copy = (isDrawing ? element.cloneNode() : document.createElement(isBreak ? 'br' : 'span')) as HTMLElement;
    const style = getComputedStyle(element);
    const mark = [style.fontSize, style.fontWeight, style.fontFamily, style.color, style.display].join();
    const known = this.#styles.get(element);
    const text = known?.mark === mark ? known.text : shapingOf(style);
    this.#styles.set(element, { mark, text });
    copy.style.cssText = text + placingOf(style);
    if (element.matches('img,canvas,video,input') && style.display === 'inline') copy.style.display = 'inline-block';
    // Text on a background of its own is never wet.
    if (!/^rgba\(.*, 0(\.[0-4]\d*)?\)$|\/ 0(\.[0-4]\d*)?\)$/.test(style.backgroundColor)) copy.style.opacity = '0';
    const generated = (pseudo: string): Node[] => {
      const own = getComputedStyle(element, pseudo);
      const content = /^"(.*)"$/s.exec(own.content)?.[1];
      if (content === undefined) return [];
      const part = Object.assign(document.createElement('span'), { textContent: content.replace(/\\(.)/g, '$1') });
      part.style.cssText = shapingOf(own) + placingOf(own);
      return [part];
    };
    const children = [...element.childNodes].filter((child) => !/^(script|style)$/i.test(child.nodeName));
    copy.append(...generated('::before'), ...children.map((child) => this.of(child)), ...generated('::after'));
    return copy;
  }
}

const placingOf = (style: CSSStyleDeclaration): string =>
  PLACING.map((name) => `${name}:${style.getPropertyValue(name)}`).join(';');

/** What is drawn in the colour of the text goes on being so. */
function shapingOf(style: CSSStyleDeclaration): string {
  const declared = [...style]
    .filter((name) => SHAPING.test(name))
    .map((name) => {
      const value = style.getPropertyValue(name);
      return `${name}:${value === style.color ? 'currentColor' : value};`;
    });
  return `${declared.join('')}border-color:transparent;`;
}
