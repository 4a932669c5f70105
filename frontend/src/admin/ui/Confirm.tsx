import { useMutation } from "@tanstack/react-query";
import { useId, useState, type ReactNode } from "react";
import { Form } from "./Form";

interface ConfirmProps {
  /** On the button that opens the dialog, and on the one that goes ahead. */
  action: string;
  question: string;
  run: (form: FormData) => Promise<unknown>;
  onDone?: () => unknown;
  danger?: boolean;
  small?: boolean;
  /** What will happen, and any inputs. */
  children: ReactNode;
}

/** A button that asks before it acts. A refusal is shown in the dialog. */
export function Confirm(props: ConfirmProps) {
  const [open, setOpen] = useState(false);
  const classes = [props.danger && "danger", props.small && "small"].filter(Boolean).join(" ");
  return (
    <>
      <button className={classes} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {props.action}
      </button>
      {open && <Dialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog(props: ConfirmProps & { onClose: () => void }) {
  const heading = useId();
  const [dialog, setDialog] = useState<HTMLDialogElement | null>(null);
  const mutation = useMutation({
    mutationFn: props.run,
    onSuccess() {
      dialog?.close();
      props.onDone?.();
    },
  });
  // Closing it natively returns the focus to the button.
  const [show] = useState(() => (element: HTMLDialogElement | null) => {
    element?.showModal();
    setDialog(element);
  });
  return (
    <dialog ref={show} aria-labelledby={heading} onClose={props.onClose}>
      <Form
        action={props.action}
        mutation={mutation}
        danger={props.danger}
        onCancel={() => dialog?.close()}
      >
        <h2 id={heading}>{props.question}</h2>
        {props.children}
      </Form>
    </dialog>
  );
}
