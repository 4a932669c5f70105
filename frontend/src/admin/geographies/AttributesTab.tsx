import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useOutletContext } from "react-router";
import { api, body } from "../../api/client";
import { BlockMap, Swatches } from "../maps/BlockMap";
import { useAddress } from "../ui/address";
import { Card } from "../ui/Card";
import { number, text } from "../ui/format";
import { Select } from "../ui/Select";
import { Failure } from "../ui/states";
import { Table } from "../ui/Table";
import { classify } from "./classes";
import type { Health } from "./queries";

const DOWNLOADS = { csv: "CSV", gpkg: "GeoPackage", geojson: "GeoJSON" };

export default function AttributesTab() {
  const { name, attributes, population } = useOutletContext<Health>();
  const [attribute, show] = useAddress("show", population === null ? "area" : "population");
  const { data, error, refetch } = useQuery({
    queryKey: ["geographies", name, "attributes", attribute],
    queryFn: () =>
      body(
        api.GET("/api/v1/geographies/{name}/attributes/{attribute}", {
          params: { path: { name, attribute } },
        }),
      ),
  });
  const { colors, legend } = useMemo(() => {
    const values = data?.values ?? [];
    const { colorOf, legend } = classify(values);
    return {
      legend,
      colors: new Map(values.map((value, block) => [block, colorOf(value) ?? "transparent"])),
    };
  }, [data]);
  return (
    <>
      <Card
        title="Map an attribute"
        actions={
          <Select
            label="Attribute"
            value={attribute}
            choices={attributes.map((one) => one.name)}
            onChange={show}
          />
        }
      >
        <Failure error={error} retry={refetch} />
        <BlockMap
          geography={name}
          label="Map of the chosen attribute"
          byIndex
          colors={colors}
          describe={(block) => text(data?.values[Number(block)])}
          legend={<Swatches items={legend} />}
        />
      </Card>
      <Card
        title="Every attribute"
        note="A gap is a block that no layer gave a value, before any was filled in."
        actions={Object.entries(DOWNLOADS).map(([format, label]) => (
          <a
            key={format}
            className="button small"
            href={`/api/v1/geographies/${name}/blocks?format=${format}`}
            download
          >
            {label}
          </a>
        ))}
      >
        <Table
          label="Attributes"
          rows={attributes}
          columns={[
            { title: "Name", cell: (one) => <code>{one.name}</code> },
            { title: "Holds", cell: (one) => (one.is_number ? "Numbers" : "Text") },
            { title: "Gaps", numeric: true, cell: (one) => number(one.gaps) },
          ]}
        />
      </Card>
    </>
  );
}
