/** The map by keyboard: arrows move it under a cross at its center, where Enter acts. */
import type { Map as MapLibre } from "maplibre-gl";
import type { Point } from "./geometry";
import type { StrokeTarget } from "./pointer";

const STEP_PIXELS = 24;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-STEP_PIXELS, 0],
  ArrowRight: [STEP_PIXELS, 0],
  ArrowUp: [0, -STEP_PIXELS],
  ArrowDown: [0, STEP_PIXELS],
};
const ZOOMS: Record<string, number> = { "+": 1, "=": 1, "-": -1, _: -1 };

export function followKeys(map: MapLibre, brush: StrokeTarget, tap: (point: Point) => void): void {
  map.getCanvas().addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const center = map.project(map.getCenter());
    const arrow = ARROWS[event.key];
    const zoom = ZOOMS[event.key];
    if (arrow) {
      const painting = event.shiftKey && brush.active;
      if (painting) brush.extend(center);
      map.panBy(arrow, { animate: false });
      if (painting) {
        brush.extend(center);
        brush.finish();
      }
    } else if (zoom) {
      map.setZoom(map.getZoom() + zoom);
    } else if (event.key !== "Enter" && event.key !== " ") {
      return;
    } else if (brush.active) {
      brush.extend(center);
      brush.finish();
    } else {
      tap(center);
    }
    event.preventDefault();
  });
}
