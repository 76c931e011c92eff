// Which of black and white can be read on a colour, by WCAG 2.
import { packColor, unpackColor } from '../../../core/color.js';
import type { View } from '../../display/view.js';

const LINEAR = Array.from({ length: 256 }, (_, byte) =>
  byte < 11 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
);

/** Of the red, green and blue bytes from `start` on. */
export const luminanceOf = (bytes: ArrayLike<number>, start = 0): number =>
  0.2126 * (LINEAR[bytes[start] as number] as number) +
  0.7152 * (LINEAR[bytes[start + 1] as number] as number) +
  0.0722 * (LINEAR[bytes[start + 2] as number] as number);

/** The contrast that an element's smallest text needs. */
export function neededBy(elements: Element[]): number {
  const isLarge = (element: Element): boolean => {
    const { fontSize, fontWeight } = getComputedStyle(element);
    return Number.parseFloat(fontSize) >= (Number(fontWeight) >= 700 ? 18.66 : 24);
  };
  const hasText = ({ childNodes }: Element): boolean =>
    [...childNodes].some((node) => node.nodeName === '#text' && node.textContent?.trim());
  return elements.filter(hasText).every(isLarge) ? 3 : 4.5;
}

/** White is the usual choice on a colour, so it is taken up to this luminance. Past that, black has more than it needs. */
export const lightestUnderWhite = (needed: number): number => 1.05 / needed - 0.05;

/** What the element itself puts behind a point of the screen, from the back: its background and its container's shapes. */
function colorsBehind(host: HTMLElement, x: number, y: number): string[] {
  const colors = [getComputedStyle(host).backgroundColor];
  const selector = host.getAttribute('container');
  let vessels: Element[] = [];
  try {
    vessels = selector ? [...(host.getRootNode() as ParentNode).querySelectorAll(selector)] : [];
  } catch {
    // That is told of as any bad attribute is.
  }
  // As for the fluid, the element's own children come before anything else that matches.
  const children = vessels.filter((each) => host.contains(each));
  const holds = (element: Element): boolean => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return x >= left && x <= right && y >= top && y <= bottom;
  };
  for (const vessel of (children.length ? children : vessels).filter((each) => each !== host && holds(each))) {
    colors.push(getComputedStyle(vessel).backgroundColor);
    for (const shape of [vessel, ...vessel.querySelectorAll('*')] as SVGGeometryElement[]) {
      const point = shape.ownerSVGElement?.createSVGPoint();
      const matrix = shape.getScreenCTM?.()?.inverse();
      if (!point || !matrix || !shape.isPointInFill?.(Object.assign(point, { x, y }).matrixTransform(matrix))) continue;
      const { fill, fillOpacity, opacity } = getComputedStyle(shape);
      const percent = 100 * Number(fillOpacity) * Number(opacity);
      if (!/^(none|url)/.test(fill)) colors.push(`color-mix(in srgb,${fill} ${percent}%,transparent)`);
    }
  }
  return colors;
}

/** The colour that dry text needs in place of the one that it inherits, or ''. The page's own text is taken to be legible. */
export function dryColor(
  host: HTMLElement,
  { palette }: View,
  label: Element,
  background: string,
  needed: number,
): string {
  const bytesOf = (color: string): number[] => unpackColor(packColor(palette.resolve('color', color)));
  const text = luminanceOf(bytesOf(getComputedStyle(host).color));
  const { x, y, width, height } = label.getBoundingClientRect();
  const layers = [...colorsBehind(host, x + width / 2, y + height / 2), background].map(bytesOf);
  if (layers.every((layer) => !layer[3])) return '';
  const over = (below: number[], layer: number[]): number[] =>
    below.map((byte, channel) => Math.round(byte + (((layer[channel] ?? 0) - byte) * (layer[3] ?? 0)) / 255));
  const behind = luminanceOf(layers.reduce(over, Array(3).fill(text > lightestUnderWhite(4.5) ? 0 : 255)));
  if ((Math.max(text, behind) + 0.05) / (Math.min(text, behind) + 0.05) >= needed) return '';
  return behind > lightestUnderWhite(needed) ? '#000' : '#fff';
}
