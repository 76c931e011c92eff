// Text as the pixels that a scene carries. The browser does the drawing.
import { canvasOf, pixelsOf } from '../dom.js';

const FONT = '800 160px system-ui, "Liberation Sans", sans-serif';
const TEXT_SIDE = 640;
/** Lettering has this many steps of opacity, which keeps its runs of equal pixels long. */
const SHADES = 5;

/** Lettering whose letters run through `colors` from left to right. */
export function drawText(text: string, colors: readonly string[]): ImageData {
  const ruler = Object.assign(canvasOf(1, 1), { font: FONT });
  const metrics = ruler.measureText(text);
  const { actualBoundingBoxLeft: left, actualBoundingBoxAscent: ascent } = metrics;
  const [width, height] = [left + metrics.actualBoundingBoxRight + 4, ascent + metrics.actualBoundingBoxDescent + 4];
  const scale = Math.min(TEXT_SIDE / width, 1.5);
  const context = canvasOf(width * scale, height * scale);
  context.scale(scale, scale);
  Object.assign(context, { font: FONT }).fillText(text, left + 2, ascent + 2);
  const image = pixelsOf(context);
  const hues = canvasOf(image.width, 1);
  const letters = [...text];
  for (const index of letters.keys()) {
    const start = index && (ruler.measureText(letters.slice(0, index).join('')).width + left + 2) * scale;
    hues.fillStyle = colors[Math.floor((index * Math.min(colors.length, letters.length)) / letters.length)] ?? '#fff';
    hues.fillRect(Math.round(start), 0, image.width, 1);
  }
  const row = pixelsOf(hues).data;
  for (let at = 0; at < image.data.length; at += 4) {
    const opacity = (Math.round(((image.data[at + 3] as number) * SHADES) / 255) * 255) / SHADES;
    image.data.set(opacity ? [...row.subarray(at % row.length, (at % row.length) + 3), opacity] : [0, 0, 0, 0], at);
  }
  return image;
}
