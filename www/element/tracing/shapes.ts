// Plain SVG shapes, drawn from their geometry. That is quick, and needs nothing of the page's security policy.
import { pixels } from '../page/geometry.js';
import { isInSvg } from '../page/tree.js';
import { grow } from './rectangles.js';
import type { Sheet } from './sheet.js';

export const SHAPES = 'path,rect,circle,ellipse,line,polyline,polygon';

/** Whether `drawShape` and plain text make all of it. Anything else is for the browser to draw. */
export function isPlain(svg: Element, styleOf: (element: Element) => CSSStyleDeclaration): boolean {
  const isPlainPart = (part: Element): boolean => {
    const style = styleOf(part);
    const effects = [style.fill, style.stroke, style.filter, style.markerStart, style.markerMid, style.markerEnd];
    // These are read even where the answer is known, so that a change in them is noticed.
    const painted = `${[effects, style.stopColor, style.color]}`;
    return (
      part.matches(`${SHAPES},g,a,text:not([rotate]),tspan,title,desc,metadata,style,defs,defs *`) &&
      !painted.includes('url(') &&
      !style.strokeWidth.includes('%') &&
      style.paintOrder === 'normal' &&
      /^(none)+$/.test(style.clipPath + style.webkitMaskImage + style.strokeDasharray + style.vectorEffect)
    );
  };
  return [...(isInSvg(svg) ? [svg] : []), ...svg.querySelectorAll('*')].map(isPlainPart).every(Boolean);
}

/** `colorOf` gives the colour for a paint, or '' for none. */
export function drawShape(
  sheet: Sheet,
  toClient: DOMMatrix,
  shape: SVGGeometryElement,
  style: CSSStyleDeclaration,
  colorOf: (paint: string) => string,
  solid: boolean,
): void {
  const { localName } = shape;
  const outline = shape.getAttribute('points');
  const path = new Path2D(outline ? `M${outline}` : (shape.getAttribute('d') ?? ''));
  const length = outline || localName === 'path' ? 0 : shape.getTotalLength();
  for (let step = 0; length && step <= 400; step++) {
    const { x, y } = shape.getPointAtLength((length * step) / 400);
    path.lineTo(x, y);
  }
  if (!/path|line/.test(localName)) path.closePath();
  const [fillStyle, strokeStyle, lineWidth] = [colorOf(style.fill), colorOf(style.stroke), pixels(style.strokeWidth)];
  const { strokeLinecap: lineCap, strokeLinejoin: lineJoin, fillRule } = style;
  const [fill = 0, stroke = 0] = [style.fillOpacity, style.strokeOpacity].map((text) =>
    solid ? Math.ceil(+text) : +text,
  );
  sheet.draw(toClient, grow(shape.getBBox(), lineWidth * 2), (context) => {
    Object.assign(context, { fillStyle, strokeStyle, lineWidth, lineCap, lineJoin, globalAlpha: fill });
    if (fillStyle) context.fill(path, fillRule as CanvasFillRule);
    context.globalAlpha = stroke;
    if (strokeStyle && lineWidth) context.stroke(path);
  });
}
