/** The map and its two steps. This module, with MapLibre, loads apart from the page's shell. */
import { GPUInitializationError, type Map as MapLibre } from "maplibre-gl";
import { createMap } from "../map/map";
import type { Answer } from "./answer/answer";
import type { Api, Home, Setup, Shading } from "./answer/api";
import { Blocks } from "./canvas/blocks";
import { Drawing } from "./canvas/drawing";
import type { Point } from "./canvas/geometry";
import { followKeys } from "./canvas/keyboard";
import { addBlockLayers, markBlock } from "./canvas/layers";
import { followPointer } from "./canvas/pointer";
import { boundsOf, loadBlocksInView } from "./canvas/view";
import { Locating } from "./locating";
import { offerAddressSearch } from "./page/address";
import { element, onClick } from "./page/dom";
import { showLegend } from "./page/legend";
import { showStep } from "./page/screen";
import { label, say } from "./page/wording";
import { Painting } from "./painting";

const DEFAULT_ZOOM = 14.5;

interface Context {
  api: Api;
  answer: Answer;
  setup: Setup;
  zoom: number | null;
  shading?: Shading;
}

export interface DrawingTool {
  /** Opens the step that the answer has reached. */
  resume(): void;
  pause(): void;
  showRefused(strays: number[]): void;
}

/** Null in a browser without WebGL. */
export async function openTool(context: Context): Promise<DrawingTool | null> {
  const { geography, map_style } = context.setup;
  let map;
  try {
    map = createMap(element("map"), geography, {
      keyboard: false,
      boxZoom: false,
      ...(map_style && { style: map_style, attributionControl: { compact: true } }),
    });
  } catch (error) {
    if (error instanceof GPUInitializationError) return null;
    throw error;
  }
  await new Promise((resolve, reject) => {
    map.once("style.load", resolve);
    map.once("error", reject);
  });
  addBlockLayers(map, geography, context.shading);
  if (context.shading) showLegend(context.shading);
  return connect(map, context);
}

function connect(map: MapLibre, { api, answer, setup, zoom: armZoom }: Context): DrawingTool {
  const zoom = armZoom ?? DEFAULT_ZOOM;
  const blocks = new Blocks(setup.geography);
  let { home } = answer.work;
  const drawing = new Drawing(home?.block ?? null, answer.work.blocks, (block, painted) =>
    markBlock(map, block, { painted }),
  );

  function save(): void {
    const painted = drawing.blocks;
    const extent = painted.size > 1 ? blocks.extent(painted) : null;
    answer.change({ home, blocks: [...painted], ...(extent && { bounds: boundsOf(extent) }) });
  }

  const painting = new Painting(map, blocks, drawing, setup.max_blocks, {
    edit: save,
    done: () => answer.submit(),
  });
  const locating = new Locating(
    map,
    api,
    setup.address_search ? "locate_help" : "locate_help_map",
    {
      propose: ({ block }) => drawing.moveHome(block),
      confirm(confirmed: Home) {
        home = confirmed;
        save();
        enter("paint");
        map.jumpTo({ center: home, zoom });
      },
      skip: (reason) => answer.skip(reason),
    },
  );

  function enter(step: "locate" | "paint" | null): void {
    if (step) showStep(step);
    if (step) say(element("keys"), `${step}_help_keys`);
    locating.active = step === "locate";
    painting.active = step === "paint";
    // Shading is part of the drawing task, so it waits until the home is found.
    if (map.getLayer("shading")) {
      map.setLayoutProperty("shading", "visibility", step === "locate" ? "none" : "visible");
    }
    map.resize();
  }

  function showDrawing(): void {
    const { bounds } = answer.work;
    if (bounds) map.fitBounds(bounds, { padding: 40, maxZoom: zoom, animate: false });
    else if (home) map.jumpTo({ center: home, zoom });
  }

  function tap({ x, y }: Point): void {
    const { lng, lat } = map.unproject([x, y]);
    if (document.body.dataset.step === "locate") void locating.place({ lon: lng, lat });
    // Moving the map must not depend on dragging.
    else if (painting.brush.tool === "pan") map.easeTo({ center: [lng, lat] });
  }

  describeCanvas(map);
  followPointer(map, painting.brush);
  followKeys(map, painting.brush, tap);
  loadBlocksInView(map, blocks, () => painting.check());
  map.on("click", ({ point }) => tap(point));
  if (setup.address_search) offerAddressSearch(api, (match) => void locating.place(match, true));
  onClick("zoom-in", () => map.zoomIn());
  onClick("zoom-out", () => map.zoomOut());
  onClick("recenter", () => home && map.easeTo({ center: home }));
  onClick("move-home", () => enter("locate"));
  locating.show(home);
  showDrawing();

  return {
    resume() {
      if (home && !answer.work.home) location.reload(); // Skipping for privacy erased the work.
      if (home && home.block !== drawing.home) {
        drawing.moveHome(home.block);
        locating.show(home);
      }
      enter(home ? "paint" : "locate");
    },
    pause() {
      enter(null);
      showDrawing();
    },
    showRefused: (strays) => painting.showRefused(strays),
  };
}

function describeCanvas(map: MapLibre): void {
  const canvas = map.getCanvas();
  // Screen readers pass the arrow keys on to an application.
  canvas.setAttribute("role", "application");
  canvas.setAttribute("aria-describedby", "keys");
  label(canvas, "map");
  const outline = element("brush-outline");
  map.getContainer().append(outline);
  map.getCanvasContainer().addEventListener("pointermove", ({ offsetX, offsetY, pointerType }) => {
    outline.hidden = pointerType === "touch";
    outline.style.translate = `${offsetX}px ${offsetY}px`;
  });
  map.getCanvasContainer().addEventListener("pointerleave", () => (outline.hidden = true));
}
