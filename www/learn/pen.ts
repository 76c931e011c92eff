export const INK = {
  arrow: '#ffb84d',
  text: '#f2f6ff',
  faint: '#aab6d3',
  pointed: '#ffffff',
  trace: '#5ff0b4',
  crowded: '#ff6b81',
};

type Point = readonly [x: number, y: number];

/** Draws over a picture in the engine's own coordinates: the centre of cell (i, j) is the point (i, j). */
export class Pen {
  readonly #context: CanvasRenderingContext2D;
  /** In canvas pixels. */
  readonly #cell: number;
  readonly #hair: number;

  /** Clears the canvas. */
  constructor(context: CanvasRenderingContext2D, cells: number) {
    const { width, height } = context.canvas;
    this.#context = context;
    this.#cell = width / cells;
    this.#hair = width / 320;
    context.clearRect(0, 0, width, height);
    Object.assign(context, { textAlign: 'center', textBaseline: 'middle', lineJoin: 'round', lineCap: 'round' });
  }

  #pixels([x, y]: Point): [number, number] {
    return [(x + 0.5) * this.#cell, (y + 0.5) * this.#cell];
  }

  /** `size` is in cells. A dark rim keeps it legible on smoke and arrows. */
  text(text: string, at: Point, color: string, size = 0.27): void {
    const context = this.#context;
    context.font = `600 ${size * this.#cell}px ui-monospace, Menlo, Consolas, monospace`;
    Object.assign(context, { fillStyle: color, strokeStyle: '#0b1020d0', lineWidth: 0.22 * size * this.#cell });
    context.strokeText(text, ...this.#pixels(at));
    context.fillText(text, ...this.#pixels(at));
  }

  line(from: Point, to: Point, color: string, weight = 1): void {
    const context = this.#context;
    Object.assign(context, { strokeStyle: color, lineWidth: weight * this.#hair });
    context.beginPath();
    context.moveTo(...this.#pixels(from));
    context.lineTo(...this.#pixels(to));
    context.stroke();
  }

  /** An arrow that reaches as far as `run` and `rise` on each side of its middle. */
  arrow([x, y]: Point, [run, rise]: Point, color: string): void {
    const at = (along: number, aside: number): Point => [
      x + along * run + aside * rise,
      y + along * rise - aside * run,
    ];
    for (const from of [at(-1, 0), at(0.3, 0.45), at(0.3, -0.45)]) this.line(from, at(1, 0), color, 0.8);
  }

  /** Outlines `side` × `side` cells from the given one. */
  outline([i, j]: Point, color: string, side = 1): void {
    Object.assign(this.#context, { strokeStyle: color, lineWidth: this.#hair * 1.2 });
    this.#context.strokeRect(...this.#pixels([i - 0.5, j - 0.5]), side * this.#cell, side * this.#cell);
  }

  /** Tints the square of one cell's size that is centred on a point. */
  tint([x, y]: Point, color: string): void {
    this.#context.fillStyle = color;
    this.#context.fillRect(...this.#pixels([x - 0.5, y - 0.5]), this.#cell, this.#cell);
  }

  dot(at: Point, radius: number, color: string): void {
    const context = this.#context;
    context.fillStyle = color;
    context.beginPath();
    context.arc(...this.#pixels(at), radius * this.#cell, 0, 2 * Math.PI);
    context.fill();
  }
}
