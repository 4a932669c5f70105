import { useQuery } from "@tanstack/react-query";
import type { Geometry } from "geojson";
import { useMemo, type ReactNode } from "react";
import { api, body, type Job } from "../../../api/client";
import { blockColors, ORANGE, points, SHARE_BREAKS, steps, type Key } from "../../figures/colors";
import { MapFigure } from "../../figures/MapFigure";
import { symmetricBreaks } from "../../figures/statistics";
import { INK } from "../../figures/svg";
import { OutputTable } from "../../outputs/OutputTable";
import { useAddress } from "../../ui/address";
import { Stats } from "../../ui/Card";
import { number, percent, text } from "../../ui/format";
import { Empty, Failure, Loaded } from "../../ui/states";
import { Finder, useChoice } from "../controls";
import { hasOutput, painted, pointOf, useColumns, useOutline, type ViewProps } from "../queries";

const PROBABILITY = steps("Chance of inclusion", SHARE_BREAKS, "blues");
const SIZES = {
  id: "Respondent",
  best_blocks: "Blocks in the best map",
  blocks_median: "Median blocks",
  blocks_lower: "5%",
  blocks_upper: "95%",
  people_median: "Median people",
};

export default function Predict({ job }: ViewProps) {
  const [asked, choose] = useAddress("respondent");
  const people = useColumns<Record<"id" | "home", string[]>>(job, "sizes", ["id", "home"]);
  const { homes, simulations, with_own_effect } = job.summary;
  return (
    <>
      <Stats
        items={{
          Homes: text(homes),
          "Simulations of each": text(simulations),
          "With their own fitted effect": text(with_own_effect),
        }}
      />
      <Loaded query={people}>
        {({ id: ids, home }) => {
          const place = asked ? ids.indexOf(asked) : 0;
          const id = ids[place];
          const finder = (
            <Finder label="Respondent" value={id ?? asked} options={ids} onChange={choose} />
          );
          return id === undefined ? (
            <Empty title="This result has no such respondent">{finder}</Empty>
          ) : (
            <RespondentMap job={job} id={id} home={home[place]!} finder={finder} />
          );
        }}
      </Loaded>
      {people.data && (
        <OutputTable job={job} name="sizes" title="Simulated sizes" columns={SIZES} />
      )}
    </>
  );
}

interface Blocks {
  geoid: string[];
  probability: number[];
  best: number[];
  difference?: number[];
}

function RespondentMap({
  job,
  id,
  home,
  finder,
}: ViewProps & { id: string; home: string; finder: ReactNode }) {
  const against = job.parameters.against ? "the other fit" : "no what-if";
  const [table, menu] = useChoice("show", "Show", [
    ["inclusion", "Chance of inclusion"],
    ...(hasOutput(job, "difference")
      ? [["difference", `Difference from ${against}`] as const]
      : []),
  ]);
  const wanted = ["geoid", "probability", "best", "difference"];
  const inclusion = useColumns<Blocks>(job, "inclusion", wanted, { id });
  const { data: blocks, error } = useColumns<Blocks>(job, table, wanted, { id });
  const best = useOutline(
    job,
    inclusion.data?.geoid.filter((_, at) => inclusion.data.best[at]),
  ).data;
  const reach = useOutline(job, inclusion.data?.geoid).data;
  const homeBlock = useOutline(job, [home]).data;
  const drawing = useDrawing(job, id);

  const { scale, colors, values } = useMemo(() => {
    const values = blocks?.difference ?? blocks?.probability ?? [];
    const scale = blocks?.difference
      ? steps("Difference, in points", symmetricBreaks(values), "puor", points)
      : PROBABILITY;
    return { scale, values, colors: blockColors(blocks?.geoid ?? [], values, scale) };
  }, [blocks]);
  const shapes = useMemo(
    () =>
      painted([
        [best?.geometry, { color: ORANGE, width: 3 }],
        [drawing, { color: INK }],
        [pointOf(homeBlock), { color: INK }],
      ]),
    [best, drawing, homeBlock],
  );
  const keys: Key[] = [
    scale,
    { label: "Best single map (simulated)", color: ORANGE, shape: "line" },
  ];
  if (drawing) keys.push({ label: "What they drew", color: INK, shape: "line" });
  keys.push({ label: "Home block", color: INK, shape: "dot" });
  const least = percent(job.summary.min_probability as number);
  return (
    <MapFigure
      job={job}
      title={table === "difference" ? `Difference from ${against}` : "A predicted neighborhood"}
      note={`Respondent ${id}. Blocks with a chance under ${least} are clear. This map shows where someone lives: do not publish it without their consent.`}
      source={drawing ? "both" : "simulated"}
      keys={keys}
      table={table}
      where={{ id }}
      controls={
        <>
          {finder}
          {menu}
        </>
      }
      map={{
        colors,
        shapes,
        focus: reach?.bounds,
        describe(geoid) {
          const value = values[blocks?.geoid.indexOf(String(geoid)) ?? -1];
          return value === undefined ? undefined : scale.format(value);
        },
      }}
      footer={
        <>
          <Failure error={error} />
          {blocks && <p className="muted">{number(blocks.geoid.length)} blocks are shaded.</p>}
        </>
      }
    />
  );
}

/** What the respondent drew. People from a file of homes drew nothing, whatever their ids. */
function useDrawing(job: Job, respondent: string): Geometry | null | undefined {
  const studies = job.sources.filter(({ resource }) => resource === "study");
  const only = studies.length === 1 ? studies[0]!.target : "";
  const name = (job.parameters.study as string | null) ?? only;
  return useQuery({
    queryKey: ["studies", name, "drawing of", respondent],
    enabled: Boolean(name) && !job.parameters.homes,
    async queryFn() {
      const { submission } = await body(
        api.GET("/api/v1/studies/{name}/respondents/{respondent}", {
          params: { path: { name, respondent } },
        }),
      );
      if (submission === null) return null;
      const feature = await body(
        api.GET("/api/v1/studies/{name}/submissions/{submission}", {
          params: { path: { name, submission } },
        }),
      );
      return feature.geometry as unknown as Geometry;
    },
  }).data;
}
