import { stripVTControlCharacters } from "node:util";

/** What a stored error comes down to. */
export interface Cause {
  /** One line. */
  text: string;
  /** How the program ended, when `text` only adds the last thing that it printed, which may be unrelated. */
  ending?: string;
}

const MAX_CHARACTERS = 300;
const OUTPUT_HEADING = "\nlast output:\n";
/** These say only that a program ended, so the cause lies in what it printed. */
const ENDING = /^the (command|solver process) (exited with status|was ended by) /;

const PYTHON_FRAME = /^\s*(\| )?\s*File ".*", line \d+/;
const STACK_FRAME = /^\s+at \S/;
const EXCEPTION =
  /^(Uncaught |Exception in thread ".*" |Caused by: )?((?:[\w$]+\.)*[\w$]*(?:Error|Exception|Throwable)\b(?: \[\w+\])?(?::.*)?)$/;
const COMPLAINT =
  /\b(errors?|fatal|fail(ed|ure)?|panic(ked)?|cannot|can't|not found|no such|denied|invalid|unbound|not set|assertion|abort(ed)?|out of memory)\b|what\(\):/i;
/** Such as "error: 0.25" or "validation error = 0.1", which are measurements. */
const MEASUREMENT = /\berrors?(_\w+| rate)?\W{1,3}[-+]?[\d.]+(e[-+]?\d+)?\s*($|[,;}%]|\w+\s*[:=])/i;
const ASIDE = /warning|^\s*(\.\.\. \d+ more|Node\.js v|\(Use `node |Execution halted|note: run with)|\*\*\* \[/i;

export function causeOf(error: string): Cause {
  const firstEnd = error.indexOf("\n");
  const first = firstEnd < 0 ? error : error.slice(0, firstEnd);
  const outputAt = error.indexOf(OUTPUT_HEADING);
  // A persistent command may answer with a whole traceback.
  if (first.startsWith("Traceback ("))
    return { text: oneLine(pythonCause(linesOf(error.split("\ncall: ")[0]!))?.text ?? first) };
  if (outputAt < 0 || !ENDING.test(first)) return { text: oneLine(first) };

  const lines = linesOf(error.slice(outputAt + OUTPUT_HEADING.length));
  // A script may print the errors of several programs, or one that it caught. The last is what ended it.
  const [thrown] = [pythonCause, stackCause, rCause].flatMap((read) => read(lines) ?? []).sort((a, b) => b.at - a.at);
  if (thrown) return { text: oneLine(thrown.text) };
  const said = lines.filter((line) => !ASIDE.test(line) && !STACK_FRAME.test(line) && /\p{L}{3}/u.test(line)).slice(-5);
  const complaint = said.findLast((line) => COMPLAINT.test(line) && !MEASUREMENT.test(line));
  if (complaint) return { text: oneLine(complaint) };
  const isSignal = first.includes("was ended by");
  return said.length === 0 || isSignal
    ? { text: first }
    : { text: oneLine(`${first}, after "${said.at(-1)!.trim()}"`), ending: first };
}

const linesOf = (text: string): string[] =>
  stripVTControlCharacters(text)
    .split(/[\r\n]+/)
    .filter((line) => line.trim());

const oneLine = (text: string): string => text.trim().slice(0, MAX_CHARACTERS);

interface Found {
  text: string;
  /** The line's index. */
  at: number;
}

/** The exception follows the last frame and its indented source. Further lines of its message are left out. */
function pythonCause(lines: readonly string[]): Found | undefined {
  // What goes wrong while Python shuts down is printed after the cause.
  const ignored = lines.findIndex(
    (line, at) => line.startsWith("Exception ignored") && lines.slice(0, at).some((one) => PYTHON_FRAME.test(one)),
  );
  const frame = lines.slice(0, ignored < 0 ? undefined : ignored).findLastIndex((line) => PYTHON_FRAME.test(line));
  const at = lines.findIndex((line, index) => index > frame && /^(\s*\| )?[\p{L}_]/u.test(line));
  if (frame < 0 || at < 0) return undefined;
  const text = lines[at]!.replace(/^\s*\| /, "");
  return { text: text.trimEnd().endsWith(":") ? `${text.trimEnd()} ${lines[at + 1]?.trim() ?? ""}` : text, at };
}

/** Node and Java print an exception before its frames. Java's last "Caused by" is the root. */
function stackCause(lines: readonly string[]): Found | undefined {
  const at = lines.findLastIndex((line, index) => {
    const found = EXCEPTION.exec(line);
    return (
      found && (found[1] !== undefined || lines.slice(index + 1, index + 12).some((next) => STACK_FRAME.test(next)))
    );
  });
  return at < 0 ? undefined : { text: EXCEPTION.exec(lines[at]!)![2]!, at };
}

/** R puts a long call on one line and the message on the next. */
function rCause(lines: readonly string[]): Found | undefined {
  if (!lines.includes("Execution halted")) return undefined;
  const at = lines.findLastIndex((line) => /^Error( in |:)/.test(line));
  if (at < 0) return undefined;
  const message = lines.slice(at + 1, at + 3).filter((line) => /^(! | {2}\S)/.test(line));
  return { text: /:\s*$/.test(lines[at]!) ? `${lines[at]!.trimEnd()} ${message[0]?.trim() ?? ""}` : lines[at]!, at };
}

/** Addresses, temporary names, numbers, and the unit of size that a number happens to need. */
const VARYING =
  /(0x[\da-f]+|\b(?=[a-f-]*\d)[\da-f-]{8,}\b|\btmp\.?\w{6,10}\b|(?<!status \d*)[-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?|(?<=\d ?)[kmgt]i?b\b|-?\b(?:nan|inf|infinity)\b)/gi;

/** Equal for causes that differ only in their numbers. Exit statuses are not ignored. */
export const causeKey = (text: string): string => text.replace(VARYING, "#").replace(/#(?:, ?#)+,?|#,(?=\))/g, "#");

/** For causes with one key: the first, with N for each number in which they differ. */
export function commonText([first, ...others]: Iterable<string>): string {
  const parts = others.map((text) => text.split(VARYING));
  const isShared = (part: string, index: number): boolean =>
    index % 2 === 0 || parts.every((own) => own[index] === part);
  return first!
    .split(VARYING)
    .map((part, index) => (isShared(part, index) ? part : "N"))
    .join("")
    .replace(/\bN ?N\b/g, "N");
}
