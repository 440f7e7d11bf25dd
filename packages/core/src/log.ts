// What a trial printed. Lines are numbered, so that a reader can tell what it has seen and what was left out.
// It imports nothing, since the dashboard uses it too.

export const STREAMS = ["stdout", "stderr"] as const;
export type Stream = (typeof STREAMS)[number];

/** How many characters are kept of the start and of the end of each stream. */
export const LOG_BOUNDS = { start: 100_000, end: 400_000 };

/** The lines `from` up to, but without, `to`, counted from 0. Each ends in a newline. */
export interface Passage {
  from: number;
  to: number;
  text: string;
}

export interface Log extends Record<Stream, Passage[]> {
  /** Tells this execution of the trial from others, so that someone who follows it knows where to carry on. */
  execution: number;
}

export const charactersIn = (passages: readonly Passage[]): number =>
  passages.reduce((sum, { text }) => sum + text.length, 0);

/** Joins the passages that follow on each other, and drops the middle of a stream that exceeds `LOG_BOUNDS`. */
export function bounded(passages: readonly Passage[]): Passage[] {
  const joined: Passage[] = [];
  for (const { from, to, text } of passages) {
    const before = joined.at(-1)?.to === from ? joined.pop() : undefined;
    joined.push(before ? { from: before.from, to, text: before.text + text } : { from, to, text });
  }
  if (charactersIn(joined) <= LOG_BOUNDS.start + LOG_BOUNDS.end) return joined;
  const first = joined[0]!;
  const startText = first.text.slice(0, first.text.lastIndexOf("\n", LOG_BOUNDS.start - 1) + 1);
  const start = { from: first.from, to: first.from + countLines(startText), text: startText };
  const end: Passage[] = [];
  let room = LOG_BOUNDS.end;
  for (const { to, text } of linesFrom(joined, start.to).reverse()) {
    const kept = text.length <= room ? text : text.slice(text.indexOf("\n", text.length - room - 1) + 1);
    if (kept) end.unshift({ from: to - countLines(kept), to, text: kept });
    if (text.length >= room) break;
    room -= text.length;
  }
  return [start, ...end];
}

/** The passages without the lines before `line`. */
export function linesFrom(passages: readonly Passage[], line: number): Passage[] {
  return passages
    .filter(({ to }) => to > line)
    .map(({ from, to, text }) => {
      let offset = 0;
      for (let skipped = from; skipped < line; skipped++) offset = text.indexOf("\n", offset) + 1;
      return { from: Math.max(from, line), to, text: text.slice(offset) };
    });
}

/** The text from `line` on, with a note wherever lines are missing. */
export function textFrom(passages: readonly Passage[], line = 0): string {
  let next = line;
  const pieces = linesFrom(passages, line).map(({ from, to, text }) => {
    const missing = from - next;
    next = to;
    return missing === 0
      ? text
      : `[${missing.toLocaleString("en")} ${missing === 1 ? "line" : "lines"} left out]\n${text}`;
  });
  return pieces.join("");
}

function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}
