import { closest, distance } from "fastest-levenshtein";
import { spellNumerals } from "./numerals.ts";

/** Keys and indexes that lead to a value inside a YAML or JSON document. */
export type Path = readonly (string | number)[];

/** Something the user gave cannot be used. The message says what was received and what to do. */
export class InputError extends Error {
  override readonly name = "InputError";

  /** Whoever holds the document turns `path` into a file and line. Without one, the message names its own place. */
  constructor(
    message: string,
    readonly path?: Path,
  ) {
    super(message);
  }
}

/** Stored results may no longer hold. The message's last line says how a command starts over, or accepts them. */
export class ResultsInDoubt extends InputError {}

/** Redis, the database or the disk cannot be used. Never a solver's failure. */
export class ServiceError extends Error {
  override readonly name = "ServiceError";
}

/** Runs `work` on the part of a document at `path`, so that its input errors point there. */
export function within<T>(path: Path, work: () => T): T {
  const relocate = (error: unknown): never => {
    throw error instanceof InputError ? new InputError(error.message, [...path, ...(error.path ?? [])]) : error;
  };
  try {
    const outcome = work();
    return outcome instanceof Promise ? (outcome.catch(relocate) as T) : outcome;
  } catch (error) {
    return relocate(error);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A received value as an error message quotes it. */
export function quote(value: unknown): string {
  // Only the start is shown, so a huge, deep or circular value is not followed to its end.
  let parts = 0;
  const start = (_: string, part: unknown): unknown => {
    if (++parts > 80) return null;
    // JSON has no big integers.
    if (typeof part === "bigint") return `BigInt(${part})`;
    if (Array.isArray(part)) return part.slice(0, 80);
    return typeof part === "object" && part !== null ? { ...part } : part;
  };
  const text = typeof value === "number" ? String(value) : spellNumerals(JSON.stringify(value, start) ?? "nothing");
  return text.length > 80 ? `${text.slice(0, 77)}...` : text;
}

/** The end of a message about text where a number belongs, if the text looks like one. */
export function numberHint(received: unknown): string {
  if (typeof received !== "string" || !/^\s*[-+]?\.?\d/.test(received)) return "";
  if (Number.isFinite(Number(received))) return "; leave out the quotation marks";
  return "; write a plain number such as 20000 or 1.5, with no separator or unit";
}

/** The end of a message about an unknown word: the likely meaning, or else every option. */
export function suggest(word: string, options: readonly string[]): string {
  if (options.length === 0) return "there are none";
  const lowered = options.map((option) => option.toLowerCase());
  const nearest = closest(word.toLowerCase(), lowered);
  const isNear = distance(word.toLowerCase(), nearest) <= Math.max(2, Math.floor(nearest.length / 3));
  return isNear ? `did you mean ${options[lowered.indexOf(nearest)]}?` : `use one of: ${options.join(", ")}`;
}
