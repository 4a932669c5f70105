/** The user's own shapes or cartogram, joined to a result's areas. */
import { useQuery } from "@tanstack/react-query";
import { useId, useMemo } from "react";
import { api, body } from "../../../api/client";
import { FilePicker } from "../../forms/pickers";
import { useAddress } from "../../ui/address";
import { count } from "../../ui/format";
import { Failure, Loading, Notice } from "../../ui/states";
import { useChoice } from "../controls";
import { clockwise, join, keyColumns, projectionsFor, type Projection, type Shape } from "./areas";

export interface Joined {
  shapes: Shape[];
  /** The area of each shape. */
  areas: (string | undefined)[];
  projection: Projection;
}

const PROJECTIONS = {
  "albers-usa": "Albers, United States",
  mercator: "Mercator",
  identity: "As in the file",
};

const examples = (codes: string[]) => codes.slice(0, 5).join(", ") + (codes.length > 5 ? "…" : "");

export function useShapesFile(areas: string[]) {
  const id = useId();
  const [file, setFile] = useAddress("shapes");
  const { data, error, isLoading } = useQuery({
    queryKey: ["shapes", file],
    enabled: file !== "",
    staleTime: Infinity,
    async queryFn() {
      const params = { path: { file_id: file } };
      const collection = await body(api.GET("/api/v1/files/{file_id}/shapes", { params }));
      const shapes = (collection as { features: Shape[] }).features.map(clockwise);
      return { shapes, projections: projectionsFor(shapes) };
    },
  });
  const columns = useMemo(() => keyColumns(data?.shapes ?? [], areas), [data, areas]);
  const [column, columnMenu] = useChoice("key", "Column of area codes", columns);
  const [projection, projectionMenu] = useChoice(
    "projection",
    "Projection",
    (data?.projections ?? []).map((name) => [name, PROJECTIONS[name]]),
  );
  const joined: Joined | undefined =
    data && column
      ? {
          shapes: data.shapes,
          areas: join(data.shapes, column, areas),
          projection: projection as Projection,
        }
      : undefined;
  const found = new Set(joined?.areas);
  const missing = areas.filter((area) => !found.has(area));
  const controls = (
    <>
      <div className="control">
        <label htmlFor={id}>Shapes or cartogram</label>
        <FilePicker id={id} value={file} onChange={setFile} />
      </div>
      {columnMenu}
      {joined && projectionMenu}
    </>
  );
  const notices = (
    <>
      <Failure error={error} />
      {isLoading && <Loading>Reading the shapes…</Loading>}
      {data && !joined && (
        <Notice tone="warning" title="No column of this file holds the area codes">
          Add one with codes such as {examples(areas)}. Until then, the areas are shown as tiles.
        </Notice>
      )}
      {joined && missing.length > 0 && (
        <Notice tone="warning" title={`No shape for ${count(missing.length, "area")}`}>
          The column {column} lacks {examples(missing)}.
        </Notice>
      )}
    </>
  );
  return { joined, controls, notices };
}
