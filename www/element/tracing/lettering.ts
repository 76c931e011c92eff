// Draws text where the browser laid it out. A canvas does it, since an image of the page would lack its fonts.
import { type Geometry, memoize, pixels } from '../page/geometry.js';
import { anchor, boundsOf } from '../page/projection.js';
import { isInSvg } from '../page/tree.js';
import { grow, isSquare } from './rectangles.js';
import type { Sheet } from './sheet.js';

const WORDS = /\S+/g;
/** A character with its accents, or a whole emoji. */
const LETTERS = /\S(\p{M}|\p{EMod}|\u200d.)*/gu;
/** Arabic and its neighbours, which are never spaced, and would come apart letter by letter. */
const JOINED = /[\u0600-\u08ff]/;
/** The East Asian scripts and emoji, which stand upright in a vertical line. */
const UPRIGHT = /[\u2e80-\ud7ff\uf900-\uffef\u{1f000}-\u{3ffff}]/u;
/** Browsers round a font's box to whole pixels, but not at the size that an SVG states, so that is measured large. */
const SVG_PROBE_SIZE = 1000;

/** How letters are painted. An empty colour leaves that part out. */
export interface Ink {
  fill: string;
  stroke: string;
  strokeWidth: number;
}

export class Lettering {
  readonly #geometry: Geometry;

  /** How far a font's box reaches above the baseline, and its whole height. */
  readonly #metrics = memoize((font: string) =>
    this.#geometry.probe(`position:absolute;white-space:pre;font:${font}`, (probe): [number, number] => {
      const addPart = (display: string): HTMLElement => {
        const part = probe.appendChild(probe.ownerDocument.createElement('p'));
        part.style.cssText = `all:unset;display:${display}`;
        return part;
      };
      const [line, baseline] = [addPart('inline'), addPart('inline-block')];
      line.append('x');
      return [baseline.offsetTop - line.offsetTop, line.offsetHeight];
    }),
  );

  constructor(geometry: Geometry) {
    this.#geometry = geometry;
  }

  draw(sheet: Sheet, node: Text, parent: Element, style: CSSStyleDeclaration, ink: Ink): void {
    if (!node.data.trim()) return;
    const geometry = this.#geometry;
    const { matrix } = geometry.plane(parent);
    const { writingMode, textTransform: casing } = style;
    const size = pixels(style.fontSize);
    const caps = style.fontVariantCaps === 'small-caps' ? 'small-caps' : '';
    const font = (size: number): string =>
      `${style.fontStyle} ${caps} ${style.fontWeight} ${size}px ${style.fontFamily}`;
    const probed = isInSvg(parent) ? SVG_PROBE_SIZE : size;
    const [ascent = 0, tall = 0] = this.#metrics(font(probed)).map((length) => (length * size) / probed);
    const vertical = /^[vs]/.test(writingMode);
    const orientation = writingMode[0] === 'v' ? style.textOrientation : 'sideways';
    const stands = (text: string): boolean =>
      orientation === 'upright' || (orientation === 'mixed' && UPRIGHT.test(text));
    const spacing = JOINED.test(node.data) ? 0 : pixels(style.letterSpacing);
    const underlined = style.textDecorationLine.includes('underline');
    Object.assign(sheet.context, {
      font: font(size),
      direction: style.direction,
      textAlign: 'center',
      fillStyle: ink.fill,
      strokeStyle: ink.stroke,
      lineWidth: ink.strokeWidth,
    });

    const range = node.ownerDocument.createRange();
    // Word by word keeps ligatures and joined scripts. A word that wraps, is spaced or stands goes letter by letter.
    const drawPieces = (pattern: RegExp, text: string, offset: number): void => {
      for (const { 0: piece, index } of text.matchAll(pattern)) {
        range.setStart(node, offset + index);
        range.setEnd(node, offset + index + piece.length);
        const [rect, second] = [...range.getClientRects()].filter(({ width, height }) => width && height);
        const upright = stands(piece);
        if (pattern === WORDS && (second || spacing || upright)) drawPieces(LETTERS, piece, offset + index);
        else if (rect) {
          let shown =
            casing === 'uppercase' ? piece.toUpperCase() : casing === 'lowercase' ? piece.toLowerCase() : piece;
          if (casing === 'capitalize' && (pattern === WORDS || !index)) {
            shown = shown.replace(/\p{L}/u, (letter) => letter.toUpperCase());
          }
          const seen = geometry.onScreen(parent, rect);
          const long = sheet.context.measureText(shown).width;
          const box = { x: -(long + spacing) / 2, y: -tall / 2, width: long + spacing, height: tall };
          let own = new DOMMatrix().rotate(vertical && !upright ? (writingMode === 'sideways-lr' ? -90 : 90) : 0);
          const real = isSquare(matrix) && boundsOf(matrix.multiply(own).inverse(), seen);
          // Stretching to the real box makes up for what a canvas font cannot say, such as variation axes.
          if (real && !upright) own = own.scale(spacing ? 1 : real.width / long, real.height / tall);
          // Firefox gives a Latin letter that stands only an em of the line, and moves its baseline to match.
          const isEm = real && upright && !UPRIGHT.test(piece) && Math.abs(real.height - spacing - size) < 1;
          const [x, y] = upright ? [0, -spacing / 2] : [-spacing / 2, 0];
          const baseline = y + (ascent - tall / 2) * (isEm ? size / tall : 1);
          sheet.draw(anchor(matrix, own, box, seen), grow(box, size), (context) => {
            if (ink.fill) context.fillText(shown, x, baseline);
            if (ink.fill && underlined) context.fillRect(box.x, baseline + size / 12, box.width, size / 14);
            if (ink.stroke && ink.strokeWidth) context.strokeText(shown, x, baseline);
          });
        }
      }
    };
    drawPieces(WORDS, node.data, 0);
  }
}
