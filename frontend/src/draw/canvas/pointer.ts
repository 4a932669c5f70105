/** Mouse, pen and touch. One finger or the main button makes a stroke; two fingers move the map. */
import type { Map as MapLibre } from "maplibre-gl";
import type { Point } from "./geometry";

/** Points are in pixels from the map's top left corner. */
export interface StrokeTarget {
  /** False while a drag should move the map instead. */
  readonly active: boolean;
  extend(point: Point): void;
  finish(): void;
  cancel(): void;
}

/** The fingers of a pinch never land together. A stroke this young or short was the first of them. */
const PINCH_DELAY_MS = 250;
const PINCH_DRIFT_PIXELS = 16;

export function followPointer(map: MapLibre, brush: StrokeTarget): void {
  const surface = map.getCanvasContainer();
  const fingers = new Set<number>();
  let stroke: { pointer: number; began: number; start: Point; length: number } | undefined;
  let grip: Point | undefined;

  function pointOf(event: MouseEvent): Point {
    const { left, top } = surface.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch") {
      if (event.isPrimary) fingers.clear();
      fingers.add(event.pointerId);
    }
    // This runs before the touch or mouse event from which MapLibre starts a drag.
    const pinching = event.pointerType === "touch" && fingers.size > 1;
    const moving = !brush.active || pinching ? "enable" : "disable";
    map.dragPan[moving]();
    // Nor are two quick dabs, or a dab and then a stroke, a request to zoom.
    map.touchZoomRotate[moving]();
    map.doubleClickZoom[brush.active ? "disable" : "enable"]();
    if (!brush.active) return;

    if (pinching) {
      if (!stroke) return;
      const young = event.timeStamp - stroke.began < PINCH_DELAY_MS;
      if (young || stroke.length < PINCH_DRIFT_PIXELS) brush.cancel();
      else brush.finish();
      stroke = undefined;
      return;
    }
    surface.setPointerCapture(event.pointerId);
    const start = pointOf(event);
    if (event.button !== 0) {
      grip = start;
      return;
    }
    map.stop();
    stroke = { pointer: event.pointerId, began: event.timeStamp, start, length: 0 };
    brush.extend(start);
  });

  surface.addEventListener("pointermove", (event) => {
    const point = pointOf(event);
    if (grip) {
      map.panBy([grip.x - point.x, grip.y - point.y], { animate: false });
      grip = point;
    }
    if (stroke?.pointer !== event.pointerId) return;
    const drift = Math.hypot(point.x - stroke.start.x, point.y - stroke.start.y);
    stroke.length = Math.max(stroke.length, drift);
    // A busy browser merges moves into one event. The merged ones keep a fast curve a curve.
    for (const move of event.getCoalescedEvents?.().slice(0, -1) ?? []) brush.extend(pointOf(move));
    brush.extend(point);
  });

  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, (event) => {
      fingers.delete(event.pointerId);
      grip = undefined;
      if (stroke?.pointer !== event.pointerId) return;
      stroke = undefined;
      brush.finish();
    });
  }

  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  // Safari scrolls the page around a frame despite `touch-action`.
  surface.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
}
