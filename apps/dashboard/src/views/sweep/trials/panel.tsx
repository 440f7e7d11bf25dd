import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Controls that open above the table. They take the keyboard's focus, and give it back when they close. */
export function Panel(props: { title: string; onClose(): void; children: ComponentChildren }): JSX.Element {
  const { title, onClose, children } = props;
  const frame = useRef<HTMLFieldSetElement>(null);
  const opener = useRef(document.activeElement);
  useLayoutEffect(() => frame.current!.querySelector<HTMLElement>("input, select")?.focus(), []);
  const close = (): void => {
    if (opener.current instanceof HTMLElement) opener.current.focus();
    onClose();
  };
  return (
    <fieldset
      ref={frame}
      class="card trial-panel"
      aria-label={title}
      onKeyDown={(event) => {
        if (event.key !== "Escape" && !(event.key === "Enter" && event.target instanceof HTMLInputElement)) return;
        // The key would otherwise press the button that gets the focus.
        event.preventDefault();
        close();
      }}
    >
      <div class="row">{children}</div>
      <button type="button" onClick={close}>
        Done
      </button>
    </fieldset>
  );
}
