import { useMutation } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";
import { api, body } from "../../api/client";
import { GeographyPicker } from "../forms/pickers";
import { Page } from "../layout/Page";
import { useAddress } from "../ui/address";
import { Form, Input, Labelled, typed } from "../ui/Form";

export default function NewStudyPage() {
  const navigate = useNavigate();
  const [geography, setGeography] = useAddress("geography");
  const create = useMutation({
    mutationFn: (form: FormData) =>
      body(api.POST("/api/v1/studies", { body: { name: typed(form, "name").trim(), geography } })),
    onSuccess: (study) => navigate(`/studies/${study.name}`),
  });
  return (
    <Page
      title="New study"
      parent={["Studies", "/studies"]}
      note="Wording, arms and the rest can be set afterwards."
    >
      <div className="card schema-form">
        <Form action="Create study" mutation={create}>
          <Input
            label="Name"
            name="name"
            help="Letters, digits, hyphens and underscores. Respondents see it in the link."
          />
          <Labelled
            label="Geography"
            help={
              <>
                Where people will draw. If yours is missing,{" "}
                <Link to="/geographies">add it first</Link>.
              </>
            }
          >
            {(id) => <GeographyPicker id={id} required value={geography} onChange={setGeography} />}
          </Labelled>
        </Form>
      </div>
    </Page>
  );
}
