import { Stats } from "../../ui/Card";
import { useAddress } from "../../ui/address";
import { text } from "../../ui/format";
import { Loaded } from "../../ui/states";
import { asShare } from "../cells";
import { hasOutput, useColumns, type ViewProps } from "../queries";
import { CityAgreement, Diversity } from "./CityAgreement";
import { HomeConsensus } from "./HomeConsensus";

export default function Consensus({ job }: ViewProps) {
  const [asked, choose] = useAddress("home");
  const homes = useColumns<{ geoid: string[] }>(job, "communities", ["geoid"]);
  const { summary } = job;
  return (
    <>
      <Stats
        items={{
          "Home blocks": text(summary.homes),
          "Simulated residents of each": text(summary.residents),
          [`Median blocks at ${asShare(summary.threshold)}`]: text(summary.median_blocks),
          "Median overlap of residents": asShare(summary.median_overlap),
        }}
      />
      <Loaded query={homes}>
        {({ geoid }) => {
          const home = asked || geoid[Math.floor(geoid.length / 2)]!;
          return (
            <>
              <HomeConsensus job={job} homes={geoid} home={home} onHome={choose} />
              {hasOutput(job, "city") && (
                <div className="wide-and-narrow">
                  <CityAgreement job={job} homes={geoid} home={home} onHome={choose} />
                  <Diversity job={job} />
                </div>
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}
