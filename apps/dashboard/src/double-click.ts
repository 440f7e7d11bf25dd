/** The usual longest pause between the two clicks of a double click. */
export const DOUBLE_CLICK_MS = 500;

/**
 * A press can open or close a dialog, or move the other buttons. The second half of a double click then does nothing to
 * whatever has come under the pointer.
 */
export function ignoreStrayClicks(): void {
  let pressed: Element | null = null;
  const check = (event: MouseEvent): void => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail <= 1) pressed = button;
    else if (pressed && button !== pressed) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  // A mousedown would move the focus and select text.
  for (const name of ["mousedown", "click"] as const) addEventListener(name, check, { capture: true });
}
