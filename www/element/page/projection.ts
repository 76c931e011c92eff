// Mappings of one plane to another, perspective included. Each is a DOMMatrix that leaves z alone.

export type Point = { x: number; y: number };
export type Rect = Point & { width: number; height: number };

export function project(matrix: DOMMatrix, { x, y }: Point): Point {
  const w = matrix.m14 * x + matrix.m24 * y + matrix.m44;
  return { x: (matrix.a * x + matrix.c * y + matrix.e) / w, y: (matrix.b * x + matrix.d * y + matrix.f) / w };
}

export const centreOf = ({ x, y, width, height }: Rect): Point => ({ x: x + width / 2, y: y + height / 2 });

/** Where a rectangle's corners go, clockwise from its top left. */
export const cornersOf = (matrix: DOMMatrix, { x, y, width, height }: Rect): Point[] =>
  [0, 1, 2, 3].map((turn) => project(matrix, { x: x + (turn % 3 && width), y: y + (turn >> 1) * height }));

export function enclose(points: Point[]): Rect {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

export const boundsOf = (matrix: DOMMatrix, rect: Rect): Rect => enclose(cornersOf(matrix, rect));

/** What a 3D transform does to the plane z = 0, as seen from the front. */
export const flatten = ({ a, b, c, d, e, f, m14, m24, m44 }: Omit<DOMMatrixInit, 'is2D'>): DOMMatrix =>
  new DOMMatrix([a, b, 0, m14, c, d, 0, m24, 0, 0, 1, 0, e, f, 0, m44] as number[]);

/** The homography from the unit square to four corners (Heckbert, 1989). */
export function throughCorners(corners: Point[]): DOMMatrix {
  const [p, q, r, s] = corners as [Point, Point, Point, Point];
  const [x, y] = [p.x - q.x + r.x - s.x, p.y - q.y + r.y - s.y];
  const area = (q.x - r.x) * (s.y - r.y) - (q.y - r.y) * (s.x - r.x);
  const m14 = (x * (s.y - r.y) - y * (s.x - r.x)) / area;
  const m24 = (y * (q.x - r.x) - x * (q.y - r.y)) / area;
  const [a, b] = [q.x * (1 + m14) - p.x, q.y * (1 + m14) - p.y];
  const [c, d] = [s.x * (1 + m24) - p.x, s.y * (1 + m24) - p.y];
  return flatten({ a, b, c, d, e: p.x, f: p.y, m14, m24, m44: 1 });
}

/** The affine mapping that agrees with `map` near a point. */
export function tangent(map: (point: Point) => Point, { x, y }: Point): DOMMatrix {
  const [here, right, below] = [map({ x, y }), map({ x: x + 1, y }), map({ x, y: y + 1 })];
  const linear = [right.x - here.x, right.y - here.y, below.x - here.x, below.y - here.y];
  return new DOMMatrix([...linear, here.x, here.y]).translate(-x, -y);
}

/**
 * `outer`, then a shift, then `own`. The shift is the box's place in the layout, which no browser tells under a
 * transform. Newton's method finds it from `seen`, the bounds on the screen. The first guess is exact in two dimensions.
 */
export function anchor(outer: DOMMatrix, own: DOMMatrix, box: Rect, seen: Rect): DOMMatrix {
  const shifted = ({ x, y }: Point): DOMMatrix => outer.translate(x, y).multiply(own);
  const goal = centreOf(seen);
  const [under, middle] = [project(flatten(outer).inverse(), goal), project(own, centreOf(box))];
  let shift = { x: under.x - middle.x, y: under.y - middle.y };
  const isFlat = own.is2D && !(outer.m14 || outer.m24 || outer.m34);
  for (let steps = isFlat ? 0 : 4; steps--; ) {
    shift = project(tangent((each) => centreOf(boundsOf(shifted(each), box)), shift).inverse(), goal);
  }
  return shifted(shift);
}
