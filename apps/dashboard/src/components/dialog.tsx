import { useMutation } from "@tanstack/preact-query";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { reportFailure } from "./action-button.tsx";
import { Failure, Notice } from "./states.tsx";

interface DialogProps {
  title: string;
  /** The label of the button that acts. */
  action: string;
  /** Gets the form's fields. It runs to its end even if the dialog is closed meanwhile. */
  run(fields: FormData): Promise<unknown>;
  /** Why it cannot act now. */
  obstacle?: string | undefined;
  isDangerous?: boolean;
  /** After the action has worked, and on Escape or Close. */
  onClose(): void;
  children: ComponentChildren;
}

/**
 * Asks before an action, and keeps what was typed if that is refused. The focus starts on the first field or else on
 * Close, so a repeated Enter does not agree to anything.
 */
export function ActionDialog({
  title,
  action,
  run,
  obstacle,
  isDangerous,
  onClose,
  children,
}: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const { mutateAsync, isPending, error } = useMutation({ mutationFn: run });
  // State changes only at the next drawing, which a second press can precede.
  const isActing = useRef(false);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    element.querySelector("input")?.select();
    // Closing gives the focus back to where it was.
    return () => element.close();
  }, []);

  async function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (isActing.current || obstacle) return;
    isActing.current = true;
    try {
      await mutateAsync(new FormData(event.currentTarget));
      if (dialog.current) onClose();
    } catch (failure) {
      isActing.current = false;
      if (!dialog.current) reportFailure(title, failure as Error);
    }
  }

  // The action itself changes the sweep's state, which is no obstacle to it.
  const shownObstacle = isActing.current ? undefined : obstacle;
  return (
    <dialog ref={dialog} class="card action" aria-labelledby={titleId} onClose={() => dialog.current && onClose()}>
      <form class="stack" onSubmit={submit}>
        <h2 id={titleId}>{title}</h2>
        {children}
        {shownObstacle ? <Notice tone="caution">{shownObstacle}</Notice> : <Failure error={error} />}
        <div class="row">
          <button type="button" onClick={onClose}>
            Close
          </button>
          <button
            type="submit"
            class={isDangerous ? "primary dangerous" : "primary"}
            aria-busy={isPending}
            aria-disabled={isPending || obstacle !== undefined}
          >
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
