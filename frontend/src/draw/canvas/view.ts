/** Keeps the blocks in view loaded, and fetches again what a dropped connection lost. */
import { MercatorCoordinate, type Map as MapLibre } from "maplibre-gl";
import { PAINT_ZOOM, type Bounds } from "../../map/tiles";
import type { Blocks } from "./blocks";
import { boxAround, type Box } from "./geometry";

const RETRY_MS = 3000;

export function boundsOf({ left, top, right, bottom }: Box): Bounds {
  const southwest = new MercatorCoordinate(left, bottom).toLngLat();
  const northeast = new MercatorCoordinate(right, top).toLngLat();
  return [southwest.lng, southwest.lat, northeast.lng, northeast.lat];
}

export function loadBlocksInView(map: MapLibre, blocks: Blocks, onLoad: () => void): void {
  let retry: ReturnType<typeof setTimeout> | undefined;
  let pending = 0;

  function retryLater(): void {
    retry ??= setTimeout(() => {
      retry = undefined;
      for (const source of ["basemap", "blocks"]) {
        if (map.getSource(source)) map.refreshTiles(source);
      }
      void load();
    }, RETRY_MS);
  }

  async function load(): Promise<void> {
    if (map.getZoom() < PAINT_ZOOM) return;
    const view = map.getBounds();
    const corners = [view.getNorthWest(), view.getSouthEast()];
    const box = boxAround(corners.map((corner) => MercatorCoordinate.fromLngLat(corner)));
    pending += 1;
    await blocks.load(box, map.getZoom()).then(onLoad, retryLater);
    pending -= 1;
    map.triggerRepaint();
  }

  const setBusy = (busy: boolean) => map.getContainer().setAttribute("aria-busy", String(busy));
  map.on("movestart", () => setBusy(true));
  map.on("idle", () => setBusy(pending > 0));
  map.on("moveend", () => void load());
  map.on("error", retryLater);
  void load();
}
