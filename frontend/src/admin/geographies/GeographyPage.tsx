import { useQuery } from "@tanstack/react-query";
import { Link, Outlet, useNavigate, useParams } from "react-router";
import { api } from "../../api/client";
import { Page, Tabs } from "../layout/Page";
import { Confirm } from "../ui/Confirm";
import { Loaded } from "../ui/states";
import { healthQuery } from "./queries";

export default function GeographyPage() {
  const name = useParams().name!;
  const navigate = useNavigate();
  const query = useQuery(healthQuery(name));
  return (
    <Page
      title={name}
      parent={["Geographies", "/geographies"]}
      actions={
        query.data && (
          <>
            <Confirm
              action="Delete"
              question={`Delete the geography ${name}?`}
              danger
              run={() => api.DELETE("/api/v1/geographies/{name}", { params: { path: { name } } })}
              onDone={() => navigate("/geographies")}
            >
              <p>
                Its blocks and layers are deleted for good. One that a study uses cannot be deleted.
              </p>
            </Confirm>
            <Link className="button primary" to={`/new-study?geography=${name}`}>
              Start a study
            </Link>
          </>
        )
      }
    >
      <Loaded query={query}>
        {(health) => (
          <>
            <Tabs items={{ Health: ".", Attributes: "attributes", Layers: "layers" }} />
            <Outlet context={health} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
