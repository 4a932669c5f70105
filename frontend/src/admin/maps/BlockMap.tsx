/** A geography's blocks, colored. MapLibre loads after the page, which is usable without it. */
import { useQuery } from "@tanstack/react-query";
import type { FeatureCollection } from "geojson";
import type { Map as MapLibre } from "maplibre-gl";
import { lazy, Suspense, type ReactNode } from "react";
import { api, body } from "../../api/client";
import type { Bounds, Geography } from "../../map/tiles";
import { Loaded, Loading } from "../ui/states";

const MapCanvas = lazy(() => import("./MapCanvas"));

/** A block's GEOID, or its index on a map with `byIndex`. */
export type BlockKey = string | number;

export interface BlockMapProps {
  /** Says what the map shows, for screen readers. */
  label: string;
  byIndex?: boolean;
  /** Keep it memoized. Only the blocks whose color changed are repainted. */
  colors?: ReadonlyMap<BlockKey, string>;
  outlined?: readonly BlockKey[];
  /** Drawn above the blocks, by the properties `color`, `width` (lines) and `fill` (polygons). */
  shapes?: FeatureCollection;
  /** The map moves here whenever the numbers change. */
  focus?: Bounds;
  onPick?: (block: { key: BlockKey; geoid: string }) => void;
  /** What to say of the block under the pointer, beside its GEOID. */
  describe?: (key: BlockKey) => string | undefined;
  /** Called once the map has its layers. Its canvas can be read for a picture. */
  onMap?: (map: MapLibre) => void;
}

export function BlockMap({
  geography: name,
  legend,
  ...props
}: BlockMapProps & { geography: string; legend?: ReactNode }) {
  const query = useQuery({
    queryKey: ["geographies", name, "map"],
    queryFn: () => body(api.GET("/api/v1/geographies/{name}/map", { params: { path: { name } } })),
  });
  return (
    <div className="block-map">
      <div className="map-frame">
        <Loaded query={query}>
          {(geography) => (
            <Suspense fallback={<Loading>Loading the map…</Loading>}>
              <MapCanvas
                key={`${name} ${geography.version} ${props.byIndex}`}
                geography={geography as Geography & typeof geography}
                {...props}
              />
            </Suspense>
          )}
        </Loaded>
      </div>
      {legend}
    </div>
  );
}

/** Labels with their colors. */
export function Swatches({ items }: { items: Record<string, string> }) {
  return (
    <ul className="swatches">
      {Object.entries(items).map(([label, color]) => (
        <li key={label}>
          <span style={{ background: color }} />
          {label}
        </li>
      ))}
    </ul>
  );
}
