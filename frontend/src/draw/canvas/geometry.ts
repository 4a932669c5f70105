/** Plane geometry for the brush. */

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** All that a round brush covers as it moves in a straight line. */
export interface Sweep {
  from: Point;
  to: Point;
  radius: number;
}

export function boxAround(points: Iterable<Point>, margin = 0): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of points) {
    box.left = Math.min(box.left, x - margin);
    box.top = Math.min(box.top, y - margin);
    box.right = Math.max(box.right, x + margin);
    box.bottom = Math.max(box.bottom, y + margin);
  }
  return box;
}

export function overlap(a: Box, b: Box): boolean {
  return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

/** Whether a sweep touches the shape with these closed rings, holes included. */
export function touches({ from, to, radius }: Sweep, rings: Point[][]): boolean {
  let inside = false;
  for (const ring of rings) {
    for (let index = 1; index < ring.length; index++) {
      const a = ring[index - 1]!;
      const b = ring[index]!;
      // Every corner is the end of one side, so `a` needs no check of its own.
      const gap = Math.min(distance(b, from, to), distance(from, a, b), distance(to, a, b));
      if (gap <= radius || cross(a, b, from, to)) return true;
      if (a.y > from.y !== b.y > from.y && turn(a, b, from) > 0 === b.y > a.y) inside = !inside;
    }
  }
  return inside;
}

function turn(a: Point, b: Point, c: Point): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

function cross(a: Point, b: Point, c: Point, d: Point): boolean {
  return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

/** From a point to the segment between `a` and `b`. */
function distance(point: Point, a: Point, b: Point): number {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const along = ((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy) || 0;
  const share = Math.max(0, Math.min(1, along));
  return Math.sqrt((a.x + share * dx - point.x) ** 2 + (a.y + share * dy - point.y) ** 2);
}
