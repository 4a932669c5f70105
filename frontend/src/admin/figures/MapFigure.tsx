import type { Map as MapLibre } from "maplibre-gl";
import { useRef } from "react";
import { BlockMap, type BlockMapProps } from "../maps/BlockMap";
import { Figure, type FigureProps } from "./Figure";
import { mapPicture } from "./mapPicture";

interface MapFigureProps extends FigureProps {
  map: Omit<BlockMapProps, "label" | "onMap">;
}

/** A map of the blocks of the job's geography. */
export function MapFigure({ map, ...figure }: MapFigureProps) {
  const shown = useRef<MapLibre>(undefined);
  return (
    <Figure
      {...figure}
      picture={(format) => {
        if (!shown.current) throw new Error("The map is not drawn yet. Try again when it is.");
        return mapPicture(shown.current, format);
      }}
    >
      <BlockMap
        {...map}
        geography={figure.job.summary.geography as string}
        label={`Map: ${figure.title}`}
        onMap={(created) => (shown.current = created)}
      />
    </Figure>
  );
}
