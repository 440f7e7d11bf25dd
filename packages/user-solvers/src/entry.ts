import { type Files, InputError, type WrittenEntry } from "@sweeplab/core";

/** An entry for a user's own solver, checked. */
export interface UserEntry extends WrittenEntry {
  name: string;
  /** With `inPlace`, where it runs. */
  folder?: string;
}

/** The keys with which an entry names code of its own. */
export const CODE_KINDS = ["python", "module", "command", "irace"] as const;
const KINDS = ["solver", ...CODE_KINDS] as const;
const USER_KEYS = [
  "files",
  "data",
  "keep",
  "inPlace",
  "outputs",
  "version",
  "deterministic",
  "persistent",
  "gpus",
  "env",
  "checkpoints",
] as const;

/** Undefined for a built-in solver's entry. */
export function userEntryOf(entry: WrittenEntry, files: Files): UserEntry | undefined {
  const [kind, other] = KINDS.filter((key) => entry[key] !== undefined);
  if (!kind) throw new InputError("say what to run, with solver: (a built-in one), python:, module: or command:", []);
  if (other) throw new InputError(`an entry has either ${kind}: or ${other}:; to label it, use name:`, [kind]);
  if (entry.interpreter !== undefined && kind !== "python") {
    throw new InputError("interpreter goes with python:; a command names its own as its first word", ["interpreter"]);
  }
  if (entry.exitCodes !== undefined && (kind !== "command" || entry.persistent)) {
    throw new InputError("exitCodes goes with a command: that ends after each trial", ["exitCodes"]);
  }
  if (entry.pattern !== undefined && kind !== "command") {
    throw new InputError("pattern goes with command:, whose output it reads", ["pattern"]);
  }
  if (kind === "solver") {
    const misplaced = USER_KEYS.find((key) => entry[key] !== undefined);
    if (misplaced)
      throw new InputError(`${misplaced} goes with python:, module: or command:, not with a built-in solver`, [
        misplaced,
      ]);
    return undefined;
  }
  const { inPlace, name = entry.python?.replace(/(\.py)?:.*/, "") } = entry;
  if (name === undefined) throw new InputError("missing; your own solver needs a name to report it by", ["name"]);
  if (entry.persistent && kind !== "command") {
    throw new InputError("persistent goes with command:; a module or a Python function always stays loaded", [
      "persistent",
    ]);
  }
  if (!inPlace) return { ...entry, name };
  if (files.folder === undefined) {
    throw new InputError("an uploaded sweep has no folder to run in; list what it needs under files:", ["inPlace"]);
  }
  return { ...entry, name, folder: files.folder };
}
