// The page's tree as it is drawn, through slots and shadow roots. Nodes may come from another frame, whose classes are
// not ours, so nothing here uses `instanceof`.

/** Whether it is a part of a drawing, which CSS does not lay out. */
export const isInSvg = (element: Element): boolean => Boolean((element as SVGElement).ownerSVGElement);

/** The outermost `<svg>` around a part of a drawing. Any other element is its own. */
export const svgOf = (element: Element): Element => (isInSvg(element) ? svgOf(element.parentNode as Element) : element);

export function parentOf(node: Node): Element | undefined {
  return (node as Element).assignedSlot ?? node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;
}

/** The parent that moves, clips and fades it. A dialog or a popover that is open has left its own. */
export const outerOf = (element: Element): Element | undefined =>
  element.matches(':is(:modal,:popover-open)') ? undefined : parentOf(element);
