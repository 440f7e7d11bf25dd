import { useMutation } from "@tanstack/preact-query";
import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { DOUBLE_CLICK_MS } from "../double-click.ts";
import { Observable, useObservable } from "../observable.ts";
import { Notice } from "./states.tsx";

const failures = new Observable<{ label: string; error: Error }[]>([]);

const dismiss = (label: string): void => failures.set(failures.value.filter((failure) => failure.label !== label));

export function reportFailure(label: string, error: Error): void {
  dismiss(label);
  failures.set([...failures.value, { label, error }]);
}

interface ActionProps {
  /** It runs to its end even if the user leaves the page. What is in view is then loaded again. */
  run(): Promise<unknown>;
  /** For downloads and the like, after which nothing needs loading again. */
  changesNothing?: boolean;
  /** For a view that shows the error itself. By default `ActionFailures` does. */
  onError?(error: Error): void;
  disabled?: boolean;
  class?: string;
  children: ComponentChildren;
}

/**
 * Acts once, however often it is pressed meanwhile. Buttons that take each other's place, such as Pause and Resume,
 * should share a key: the second press of a hasty pair then does not undo the first.
 */
export function ActionButton({ run, changesNothing, onError, disabled, ...button }: ActionProps): JSX.Element {
  const action = useMutation({ mutationFn: (work: ActionProps["run"]) => work(), meta: { changesNothing } });
  // State changes only at the next drawing, which a second click can precede.
  const isHeld = useRef(false);
  const [looksHeld, setLooksHeld] = useState(false);
  const hold = (held: boolean): void => {
    isHeld.current = held;
    setLooksHeld(held);
  };
  async function press({ detail: clicks, currentTarget }: JSX.TargetedMouseEvent<HTMLButtonElement>): Promise<void> {
    if (disabled || isHeld.current || clicks > 1) return;
    const label = currentTarget.textContent;
    dismiss(label);
    hold(true);
    await Promise.all([
      action.mutateAsync(run).catch(onError ?? ((error: Error) => reportFailure(label, error))),
      new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MS)),
    ]);
    hold(false);
  }
  // A button that is really disabled would lose the keyboard's focus.
  return (
    <button
      type="button"
      {...button}
      aria-busy={action.isPending}
      aria-disabled={disabled || looksHeld}
      onClick={press}
      onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
    />
  );
}

/** Actions that failed. They stay in view on every page, since an action can outlast the one that it began on. */
export function ActionFailures(): JSX.Element {
  return (
    <div class="failures stack">
      {useObservable(failures).map(({ label, error }) => (
        <Notice key={label} tone="bad">
          <span>
            <strong>{label}:</strong> {error.message}
          </span>
          <button type="button" onClick={() => dismiss(label)}>
            Dismiss
          </button>
        </Notice>
      ))}
    </div>
  );
}
