import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { navigate } from "../../../address.ts";
import { centreOf, type Mark, markAfterKey, markAt, nearestTo, type Point, readingOrder } from "./find-marks.ts";

const addressOf = (mark: Mark): string => mark.href.baseVal;

/**
 * Makes the links in a drawing easy to reach. The whole drawing is one stop for the Tab key, and the arrow keys move
 * among its marks. A pointer need only come near one. The mark in hand is named below the drawing.
 */
export function Marks({ children }: { children: ComponentChildren }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const readout = useRef<HTMLParagraphElement>(null);
  const pointed = useRef<Mark>();
  const marks = (): Mark[] => [...(frame.current?.querySelectorAll<Mark>("svg a") ?? [])];

  const point = (mark: Mark | undefined): void => {
    pointed.current?.classList.remove("pointed");
    mark?.classList.add("pointed");
    pointed.current = mark;
    if (readout.current) readout.current.textContent = mark?.querySelector("title")?.textContent ?? "";
  };
  const markUnder = ({ clientX, clientY }: MouseEvent): Mark | undefined =>
    markAt(frame.current!, { x: clientX, y: clientY });

  // A live figure is replaced whole, which must not cost the keyboard its place.
  const focused = marks().find((mark) => mark === document.activeElement);
  const place: [string, Point] | undefined = focused && [addressOf(focused), centreOf(focused)];
  useLayoutEffect(() => {
    const all = marks();
    for (const mark of all) if (!mark.hasAttribute("tabindex")) mark.tabIndex = -1;
    if (!place || document.activeElement === focused) return;
    const same = all.filter((mark) => addressOf(mark) === place[0]);
    (nearestTo(place[1], same.length > 0 ? same : all) ?? frame.current)?.focus({ preventScroll: true });
  });

  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for the controls of a form
    <div
      ref={frame}
      class="marks"
      role="group"
      aria-label="Figure: the arrow keys move among its marks, and Enter opens a mark's trials"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the arrow keys
      tabIndex={0}
      onFocusIn={({ target }) => point(marks().find((mark) => mark === target))}
      onFocusOut={() => point(undefined)}
      onPointerMove={(event) => point(markUnder(event))}
      onPointerLeave={() => point(undefined)}
      onClick={(event) => {
        const mark = (event.target as Element).closest("a") ? undefined : markUnder(event);
        if (mark) navigate(addressOf(mark));
      }}
      onKeyDown={(event) => {
        const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
        const next = isPlain ? markAfterKey(event.key, readingOrder(marks()), event.target) : undefined;
        if (!next) return;
        event.preventDefault();
        next.focus();
      }}
    >
      {children}
      <p ref={readout} class="readout" aria-hidden="true" />
    </div>
  );
}
