// Where the user was on each page of the history. The browser's own memory of that fails here, because it scrolls
// before a view has its data.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Address, address } from "./address.ts";
import { keepInTab, keptInTab } from "./tab-storage.ts";

interface Place {
  top: number;
  /** How far each wide table or figure is scrolled sideways. */
  lefts: number[];
  /** The link that had the focus. */
  link: string | null;
}

const SIDEWAYS = ".scroll, .drawing";
const USER_INPUT = ["wheel", "touchstart", "pointerdown", "keydown"];

function remember(visit: string): void {
  const lefts = [...document.querySelectorAll(SIDEWAYS)].map(({ scrollLeft }) => scrollLeft);
  const link = document.activeElement?.closest("main a")?.getAttribute("href") ?? null;
  keepInTab(`place ${visit}`, { top: scrollY, lefts, link } satisfies Place);
}

/** Returns to the place again each time more of the view arrives, until the user takes over or it is ended. */
function restore({ top, lefts, link }: Place, main: HTMLElement, ending: AbortController): void {
  const apply = (): void => {
    scrollTo(0, top);
    for (const [index, frame] of document.querySelectorAll(SIDEWAYS).entries()) frame.scrollLeft = lefts[index] ?? 0;
    if (link !== null) main.querySelector<HTMLElement>(`a[href="${CSS.escape(link)}"]`)?.focus({ preventScroll: true });
  };
  const { signal } = ending;
  const observer = new ResizeObserver(apply);
  observer.observe(main);
  signal.addEventListener("abort", () => observer.disconnect());
  for (const name of USER_INPUT) addEventListener(name, () => ending.abort(), { signal, passive: true });
  apply();
}

history.scrollRestoration = "manual";

/** Back and reload return to the same place. A new page starts at its top, for the keyboard too. */
export function usePlace({ path, visit }: Address, main: RefObject<HTMLElement>): void {
  const page = path.slice(0, 2).join("/");
  const previousPage = useRef<string>();
  useLayoutEffect(() => {
    const restoring = new AbortController();
    const place = keptInTab<Place>(`place ${visit}`);
    // Another tab or filter of the same page leaves the focus on what was pressed.
    if (page !== previousPage.current) {
      main.current?.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    previousPage.current = page;
    if (place && main.current) restore(place, main.current, restoring);

    // The address changes before the view is drawn anew, so this still sees the page that is being left.
    const leave = (): void => remember(visit);
    const unsubscribe = address.subscribe(() => address.value.visit !== visit && leave());
    addEventListener("pagehide", leave);
    return () => {
      restoring.abort();
      unsubscribe();
      removeEventListener("pagehide", leave);
    };
  }, [visit, page]);
}
