// A stretch of a line, such as a word, cannot be transformed, so it is made `inline-block` while it floats. That is done
// by an adopted style sheet, since no animation can do it everywhere, and the markup may be a framework's.
import { windowOf } from '../../display/layout.js';
import { isBox } from '../../page/geometry.js';
import { isInSvg } from '../../page/tree.js';

type Root = Document | ShadowRoot;

function pathOf(element: Element): string {
  const parent = element.parentNode as ParentNode;
  if (parent.nodeType === Node.DOCUMENT_NODE) return ':root';
  const place = [...parent.children].indexOf(element) + 1;
  return `${element.parentElement ? pathOf(element.parentElement) : ':host'}>:nth-child(${place})`;
}

export class InlineBoxes {
  readonly #sheets = new Map<Root, CSSStyleSheet>();
  #paths = '';

  /** `isRestyled` says whether any of them may have another `display` by now. */
  update(elements: Element[], selector: string, isRestyled: boolean): void {
    const paths = `${elements.map(pathOf)}`;
    const isAdopted = [...this.#sheets].every(([root, sheet]) => root.adoptedStyleSheets.includes(sheet));
    if (paths === this.#paths && isAdopted && !isRestyled) return;
    this.disconnect();
    this.#paths = paths;
    const isInline = (element: Element): boolean => !isInSvg(element) && !isBox(element, getComputedStyle(element));
    for (const element of elements.filter(isInline)) {
      const root = element.getRootNode() as Root;
      const sheet = this.#sheets.get(root) ?? new (windowOf(element).CSSStyleSheet)();
      if (!this.#sheets.has(root)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
      this.#sheets.set(root, sheet);
      // Until a change in the page has been noticed, the path may lead to another element.
      const guard = CSS.supports(`selector(:is(${selector}))`) ? `:is(${selector})` : '';
      sheet.insertRule(`${pathOf(element)}${guard}{display:inline-block!important}`);
    }
  }

  disconnect(): void {
    for (const [root, sheet] of this.#sheets)
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
    this.#sheets.clear();
  }
}
