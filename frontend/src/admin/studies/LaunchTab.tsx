import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api, body, type Schemas } from "../../api/client";
import { newJobAddress } from "../ui/address";
import { Card } from "../ui/Card";
import { Copyable } from "../ui/Copyable";
import { Form, Labelled, typed } from "../ui/Form";
import { Loaded, Notice } from "../ui/states";
import { studyPath, useStudy, type Study } from "./queries";

export default function LaunchTab() {
  const study = useStudy();
  const snippet = useQuery({
    queryKey: ["studies", study.name, "snippet"],
    queryFn: () => body(api.GET("/api/v1/studies/{name}/snippet", studyPath(study.name))),
  });
  return (
    <>
      {study.state !== "open" && (
        <Notice tone="warning" title="This study is not taking answers">
          Set its state to Open in the <Link to="../settings">settings</Link>.
        </Notice>
      )}
      {!study.link.startsWith("https:") && (
        <Notice tone="warning" title="Qualtrics cannot show this server yet">
          A survey can embed only an address that starts with https. Ask whoever runs the server to
          put it on one, then copy the snippet.
        </Notice>
      )}
      <div className="columns">
        <Card title="In Qualtrics">
          <Loaded query={snippet}>
            {(snippet) => <Qualtrics study={study} snippet={snippet} />}
          </Loaded>
        </Card>
        <div className="stack">
          <Card
            title="By one link for everyone"
            note={
              study.signed_links_only &&
              "This study admits personal links only, so this one will be refused."
            }
          >
            <Copyable label="the link" text={study.link} />
          </Card>
          <PersonalLinks study={study} />
        </div>
      </div>
    </>
  );
}

function Qualtrics({ study, snippet }: { study: Study; snippet: Schemas["Snippet"] }) {
  return (
    <>
      <ol className="steps">
        <li className="stack">
          <p>
            Add a <strong>Text / Graphic</strong> question on a page of its own. Open its{" "}
            <strong>JavaScript</strong>, and replace all that is there with this.
          </p>
          <Copyable label="the snippet" text={snippet.javascript} />
        </li>
        <li className="stack">
          <p>
            In <strong>Survey Flow</strong>, add an <strong>Embedded Data</strong> element above
            that question. Declare these fields, with no values. The first half serve the classic
            layout, the rest the new one.
          </p>
          <Copyable
            label="the fields"
            text={[...snippet.fields_classic, ...snippet.fields_new].join("\n")}
          />
        </li>
        <li>Take the published survey once on a phone, and see that your drawing arrives here.</li>
        <li>
          <p>
            When fielding ends,{" "}
            <Link to={newJobAddress("survey_import", { study: study.name })}>
              upload the export
            </Link>{" "}
            as it is.
          </p>
        </li>
      </ol>
      <details>
        <summary>If your account cannot use JavaScript</summary>
        <Copyable label="the HTML" text={snippet.iframe} />
      </details>
    </>
  );
}

function PersonalLinks({ study }: { study: Study }) {
  const links = useMutation({
    mutationFn(form: FormData) {
      const ids = typed(form, "ids")
        .split("\n")
        .filter((id) => id.trim());
      return body(
        api.POST("/api/v1/studies/{name}/links", { ...studyPath(study.name), body: { ids } }),
      );
    },
  });
  return (
    <Card
      title="By personal links"
      note="For invitations by email or text. Each link works for its own id only."
    >
      <Form action="Make links" mutation={links}>
        <Labelled
          label="Respondents' ids"
          help="One on each line, such as a column pasted from a spreadsheet."
        >
          {(id) => <textarea id={id} name="ids" rows={4} required />}
        </Labelled>
      </Form>
      {links.data && (
        <Copyable
          label="the links, in the same order"
          text={links.data.map(({ link }) => link).join("\n")}
        />
      )}
    </Card>
  );
}
