import {
  NavigationControl,
  ScaleControl,
  type GeoJSONSource,
  type Map as MapLibre,
  type MapGeoJSONFeature,
} from "maplibre-gl";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { createMap } from "../../map/map";
import type { Geography } from "../../map/tiles";
import { Notice } from "../ui/states";
import type { BlockKey, BlockMapProps } from "./BlockMap";
import { addLayers, BLOCK_FILL, BLOCKS, NO_SHAPES, SHAPES } from "./layers";

const FIT = { padding: 40, maxZoom: 16 };
const NO_COLORS = new Map<BlockKey, string>();

const blockOf = (feature?: MapGeoJSONFeature) =>
  feature?.id === undefined
    ? undefined
    : { key: feature.id, geoid: String(feature.properties.geoid ?? "") };

export default function MapCanvas(props: BlockMapProps & { geography: Geography }) {
  const { geography, label, colors = NO_COLORS, outlined, shapes = NO_SHAPES, focus } = props;
  const container = useRef<HTMLDivElement>(null);
  const painted = useRef<ReadonlyMap<BlockKey, string>>(NO_COLORS);
  const [map, setMap] = useState<MapLibre>();
  const [unsupported, setUnsupported] = useState(false);
  const [hovered, setHovered] = useState<ReturnType<typeof blockOf>>();

  const ready = useEffectEvent((created: MapLibre) => props.onMap?.(created));
  const pick = useEffectEvent((feature?: MapGeoJSONFeature) => {
    const block = blockOf(feature);
    setHovered(block);
    if (block) props.onPick?.(block);
  });

  // BlockMap's key makes a new component for another geography.
  useEffect(() => {
    let created: MapLibre;
    try {
      created = createMap(container.current!, geography, {
        ...(focus && { bounds: focus, fitBoundsOptions: FIT }),
        cooperativeGestures: true,
        canvasContextAttributes: { preserveDrawingBuffer: true },
        locale: { "Map.Title": label },
      });
    } catch {
      return setUnsupported(true);
    }
    created.addControl(new NavigationControl({ showCompass: false }));
    created.addControl(new ScaleControl(), "bottom-right");
    created.on("style.load", () => {
      addLayers(created, geography, props.byIndex ?? false);
      setMap(created);
      ready(created);
    });
    created.on("idle", () => created.getContainer().setAttribute("data-drawn", ""));
    created.on("click", BLOCK_FILL, (event) => pick(event.features?.[0]));
    created.on("mousemove", BLOCK_FILL, (event) => setHovered(blockOf(event.features?.[0])));
    created.on("mouseleave", BLOCK_FILL, () => setHovered(undefined));
    // The arrow keys move the map under a cross, and Enter takes the block there.
    created.getCanvas().addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      const center = created.project(created.getCenter());
      pick(created.queryRenderedFeatures(center, { layers: [BLOCK_FILL] })[0]);
    });
    return () => created.remove();
  }, []);

  useEffect(() => {
    if (!map) return;
    for (const id of painted.current.keys()) {
      if (!colors.has(id)) map.setFeatureState({ ...BLOCKS, id }, { color: null });
    }
    for (const [id, color] of colors) {
      if (painted.current.get(id) !== color) map.setFeatureState({ ...BLOCKS, id }, { color });
    }
    painted.current = colors;
  }, [map, colors]);

  const wasOutlined = useRef<readonly BlockKey[]>([]);
  useEffect(() => {
    if (!map) return;
    for (const id of wasOutlined.current)
      map.setFeatureState({ ...BLOCKS, id }, { outlined: false });
    wasOutlined.current = outlined ?? [];
    for (const id of wasOutlined.current)
      map.setFeatureState({ ...BLOCKS, id }, { outlined: true });
  }, [map, outlined?.join()]);

  useEffect(() => void map?.getSource<GeoJSONSource>(SHAPES)?.setData(shapes), [map, shapes]);
  useEffect(() => void (focus && map?.fitBounds(focus, FIT)), [map, focus?.join()]);

  if (unsupported) {
    return (
      <Notice tone="warning" title="This browser cannot draw maps">
        Turn on WebGL (graphics acceleration) in its settings, or use another browser.
      </Notice>
    );
  }
  return (
    <>
      <div ref={container} className="map-canvas" data-pickable={props.onPick && ""} />
      {hovered && (
        <div className="map-readout">
          <strong>{props.describe?.(hovered.key)}</strong> {hovered.geoid}
        </div>
      )}
    </>
  );
}
