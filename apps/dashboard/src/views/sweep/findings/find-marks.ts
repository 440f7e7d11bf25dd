// Finds the links of a drawing by where they are on the screen.

export type Mark = SVGAElement;

export interface Point {
  x: number;
  y: number;
}

export function centreOf(mark: Mark): Point {
  const { left, top, width, height } = mark.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/** `sideways` makes a step to the side count for more than one up or down. */
export function nearestTo(from: Point, marks: readonly Mark[], sideways = 1): Mark | undefined {
  const distances = marks.map(centreOf).map(({ x, y }) => Math.hypot(sideways * (x - from.x), y - from.y));
  return marks[distances.indexOf(Math.min(...distances))];
}

/** In pixels from the pointer, the nearest first. Dots and lines are too small to be hit exactly. */
const PROBES = [0, 3, 6].flatMap((step) =>
  step === 0
    ? [{ x: 0, y: 0 }]
    : [-step, step].flatMap((offset) => [
        { x: offset, y: 0 },
        { x: 0, y: offset },
      ]),
);

export function markAt(frame: Element, { x, y }: Point): Mark | undefined {
  for (const probe of PROBES) {
    for (const element of document.elementsFromPoint(x + probe.x, y + probe.y)) {
      const mark = element.closest<Mark>("svg a");
      if (mark && frame.contains(mark)) return mark;
    }
  }
  return undefined;
}

/** Panel by panel, from left to right. Lines that span the whole width go from the one on top. */
export function readingOrder(marks: readonly Mark[]): Mark[] {
  const panels = [...new Set(marks.map((mark) => mark.ownerSVGElement))];
  return marks
    .map((mark) => ({ mark, panel: panels.indexOf(mark.ownerSVGElement), x: Math.round(centreOf(mark).x) }))
    .reverse()
    .sort((a, b) => a.panel - b.panel || a.x - b.x)
    .map(({ mark }) => mark);
}

/** Where a key leads from `current`. Undefined for a key that has no meaning here. */
export function markAfterKey(key: string, marks: readonly Mark[], current: EventTarget | null): Mark | undefined {
  const at = marks.indexOf(current as Mark);
  const mark = marks[at];
  // Up and Down go on scrolling the page until the reader has stepped into the figure.
  if (!mark) return { ArrowRight: marks[0], Enter: marks[0], ArrowLeft: marks.at(-1) }[key];
  const from = centreOf(mark);
  const beyond = (sign: number): Mark | undefined =>
    nearestTo(
      from,
      marks.filter((other) => sign * (centreOf(other).y - from.y) > 0.5),
      3,
    );
  const isElsewhere = (other: Mark): boolean => other.ownerSVGElement !== mark.ownerSVGElement;
  const moves: Record<string, () => Mark | undefined> = {
    ArrowRight: () => marks[at + 1],
    ArrowLeft: () => marks[at - 1],
    ArrowUp: () => beyond(-1),
    ArrowDown: () => beyond(1),
    PageDown: () => marks.slice(at).find(isElsewhere),
    PageUp: () => marks.slice(0, at).findLast(isElsewhere),
    Home: () => marks[0],
    End: () => marks.at(-1),
  };
  return moves[key] && (moves[key]() ?? mark);
}
