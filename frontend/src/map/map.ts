/** MapLibre as both apps use it: flat, north up, and opened on the whole geography. */
import { Map as MapLibre, setWorkerUrl, type MapOptions } from "maplibre-gl";
import "maplibre-gl/dist/maplibre-gl.css";
import workerUrl from "maplibre-gl/dist/maplibre-gl-worker.mjs?worker&url";
import { basemapStyle } from "./basemap";
import type { Geography } from "./tiles";

setWorkerUrl(workerUrl);

/** Throws MapLibre's `GPUInitializationError` in a browser without WebGL. */
export function createMap(
  container: HTMLElement,
  geography: Geography,
  options: Partial<MapOptions> = {},
): MapLibre {
  const map = new MapLibre({
    container,
    style: basemapStyle(geography),
    bounds: geography.bounds,
    fitBoundsOptions: { padding: 16 },
    maxZoom: 19,
    maxPitch: 0,
    dragRotate: false,
    touchPitch: false,
    renderWorldCopies: false,
    // Fading labels redraws the whole map many times, which is slow without a GPU.
    fadeDuration: 0,
    attributionControl: false,
    ...options,
  });
  map.touchZoomRotate.disableRotation();
  map.keyboard.disableRotation();
  return map;
}

/** The layer to add shading before, so that names stay readable above it. */
export function firstLabelLayer(map: MapLibre): string | undefined {
  return map.getLayersOrder().find((id) => map.getLayer(id)?.type === "symbol");
}
