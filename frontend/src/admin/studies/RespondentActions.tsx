import { useMutation } from "@tanstack/react-query";
import { api } from "../../api/client";
import { Confirm } from "../ui/Confirm";
import { Input, typed } from "../ui/Form";
import { count } from "../ui/format";
import { Failure } from "../ui/states";
import { studyPath } from "./queries";

interface RespondentActionsProps {
  study: string;
  ids: string[];
  /** Whether they are excluded now. Unknown for a mixed selection. */
  excluded?: boolean;
  onChanged?: () => void;
  onDeleted: () => unknown;
}

export function RespondentActions({
  study,
  ids,
  excluded,
  onChanged,
  onDeleted,
}: RespondentActionsProps) {
  const who = ids.length === 1 ? ids[0] : count(ids.length, "respondent");
  const exclude = (reason: string | null) =>
    api.POST("/api/v1/studies/{name}/exclusions", { ...studyPath(study), body: { ids, reason } });
  const restore = useMutation({ mutationFn: () => exclude(null), onSuccess: onChanged });
  return (
    <>
      {excluded !== true && (
        <Confirm
          action="Exclude"
          question={`Exclude ${who}?`}
          run={(form) => exclude(typed(form, "reason"))}
          onDone={onChanged}
        >
          <p>Later analyses and exports leave them out. You can undo this.</p>
          <Input label="Reason" name="reason" maxLength={500} />
        </Confirm>
      )}
      {excluded !== false && <button onClick={() => restore.mutate()}>Count again</button>}
      <Confirm
        action="Delete"
        question={`Delete ${who} for good?`}
        danger
        run={() =>
          api.POST("/api/v1/studies/{name}/deletions", { ...studyPath(study), body: { ids } })
        }
        onDone={onDeleted}
      >
        <p>
          Their drawings and answers go, also from stored results, and those results are marked.
          This cannot be undone.
        </p>
      </Confirm>
      <Failure error={restore.error} />
    </>
  );
}
