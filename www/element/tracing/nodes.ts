// Ways up and down the page's tree as it is drawn. Nodes may come from another frame, so nothing here uses `instanceof`.
import { parentOf } from '../page/tree.js';

export const isElement = (node: Node): node is Element => node.nodeType === 1;

export function childrenOf(element: Element): Node[] {
  const assigned = (element as HTMLSlotElement).assignedNodes?.();
  return assigned?.length ? assigned : [...(element.shadowRoot ?? element).childNodes];
}

/** A node and all that is around it. */
export function lineage(node: Node): Set<Node> {
  const nodes = new Set<Node>();
  for (let each: Node | undefined = node; each; each = parentOf(each)) nodes.add(each);
  return nodes;
}
