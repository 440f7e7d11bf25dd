import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

/** The card that has the focus, or else the first in view. At the top of the page, there is no place to keep. */
function cardBeingRead(): Element | undefined {
  if (scrollY === 0) return undefined;
  const cards = [...document.querySelectorAll("main .card")].filter((card) => {
    const { top, bottom } = card.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
  return (
    cards.find((card) => card.contains(document.activeElement)) ??
    cards.find((card) => card.matches(":hover")) ??
    cards[0]
  );
}

/**
 * Holds that card still when new findings make those above it taller or shorter. Browsers that do this themselves go
 * by the top of the window, and not by the focus. Call it while drawing, when the page still shows the earlier findings.
 */
export function useScrollAnchor(findings: unknown): void {
  const first = useRef(findings);
  const before = useMemo(() => {
    // On opening, the page goes to its top or to where Back left it.
    const card = findings === first.current ? undefined : cardBeingRead();
    return card && { card, top: card.getBoundingClientRect().top, scrolled: scrollY };
  }, [findings]);
  useLayoutEffect(() => {
    if (!before) return;
    // New figures have measured their room and been drawn by the next frame.
    const frame = requestAnimationFrame(() => {
      const shift = before.card.getBoundingClientRect().top - before.top;
      const hasMoved = Math.abs(shift + scrollY - before.scrolled) >= 1;
      if (before.card.isConnected && hasMoved) scrollBy(0, shift);
    });
    return () => cancelAnimationFrame(frame);
  }, [before]);
}
