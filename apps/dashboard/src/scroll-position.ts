// Where the user was on each page of the history. The browser's own memory of that fails here, because it scrolls
// before a view has its data.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Address, address } from "./address.ts";
import { keepInTab, keptInTab } from "./tab-storage.ts";

interface Position {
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
  keepInTab(`position ${visit}`, { top: scrollY, lefts, link } satisfies Position);
}

/** Returns to the position again each time more of the view arrives, until the user takes over. */
function restore({ top, lefts, link }: Position, main: HTMLElement, ending: AbortController): void {
  let applied = { top, height: 0 };
  const apply = (): void => {
    scrollTo(0, top);
    applied = { top: scrollY, height: main.offsetHeight };
    for (const [index, frame] of document.querySelectorAll(SIDEWAYS).entries()) frame.scrollLeft = lefts[index] ?? 0;
    if (link !== null) main.querySelector<HTMLElement>(`a[href="${CSS.escape(link)}"]`)?.focus({ preventScroll: true });
  };
  const { signal } = ending;
  const observer = new ResizeObserver(apply);
  observer.observe(main);
  signal.addEventListener("abort", () => observer.disconnect());
  for (const name of USER_INPUT) addEventListener(name, () => ending.abort(), { signal, passive: true });
  // A scroll bar sends no input. The page also scrolls by itself, but only when its height changes.
  const isUsersScroll = (): boolean => scrollY !== applied.top && main.offsetHeight === applied.height;
  addEventListener("scroll", () => isUsersScroll() && ending.abort(), { signal });
  apply();
}

history.scrollRestoration = "manual";

/** Back and reload return to the same position. A new page starts at its top, for the keyboard too. */
export function useScrollPosition({ path, visit }: Address, main: RefObject<HTMLElement>): void {
  const previous = useRef<string[]>([]);
  useLayoutEffect(() => {
    const differs = (part: number): boolean => path[part] !== previous.current[part];
    // Another tab of the same page leaves the focus on the link that was pressed, if that is still there.
    if (differs(0) || differs(1) || (differs(2) && document.activeElement === document.body)) {
      main.current!.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    previous.current = path;

    const restoring = new AbortController();
    const position = keptInTab<Position>(`position ${visit}`);
    if (position) restore(position, main.current!, restoring);
    else restoring.abort();

    // Someone who has done nothing since coming back keeps the position, even if the view has not grown to it yet.
    const leave = (): unknown => restoring.signal.aborted && remember(visit);
    // The address changes before the view is drawn anew, so this still sees the page that is being left.
    const unsubscribe = address.subscribe(() => address.value.visit !== visit && leave());
    addEventListener("pagehide", leave);
    return () => {
      restoring.abort();
      unsubscribe();
      removeEventListener("pagehide", leave);
    };
  }, [visit, path.join("/")]);
}
