// Explains what went wrong in Python. The first line is the cause, which `run` shows in its summary.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { ServiceError, suggest } from "@sweeplab/core";
import type { PythonStart, Raised } from "./protocol.ts";

export interface Circumstances {
  start: PythonStart;
  /** Where the function runs. */
  folder: string;
  isInPlace: boolean;
  isImporting: boolean;
}

/** How libraries that raise no FileNotFoundError with a path say it. */
const MISSING_FILE = /no such file|\bfile\b.* (not found|does not exist)|(cannot|could not|unable to) open/i;

/** A frame as faulthandler prints it, innermost first. */
const CRASH_FRAME = /^ {2}File "(.+)", line (\d+) in /gm;

export function explainRaised(raised: Raised, circumstances: Circumstances): Error {
  const advice = adviceFor(raised, circumstances);
  const cause = `${headlineOf(raised)}${placeOf(raised.frames, circumstances)}${advice ? `; ${advice}` : ""}`;
  // Another worker may have the package, and once it is installed here, no stored failure should be in the way.
  if (raised.missingModule && circumstances.isImporting) return new ServiceError(cause);
  return new Error(raised.frames.length > 0 ? `${cause}\n${raised.traceback.trimEnd()}` : cause);
}

/** For an interpreter that ended without an answer. `ending` is an exit status or a signal. */
export function explainExit(ending: number | string, printed: string, circumstances: Circumstances): Error {
  const { isImporting, start } = circumstances;
  const crash = printed.slice(printed.lastIndexOf("Fatal Python error")).split(/^(?=Current thread|Thread )/m);
  const thread = crash.find((part) => part.startsWith("Current thread")) ?? "";
  const frames = [...thread.matchAll(CRASH_FRAME)].map(([, file, line]): [string, number] => [file!, Number(line)]);
  const how = typeof ending === "string" ? `was ended by ${ending}` : `exited with status ${ending}`;
  const when = isImporting ? `before ${start.module} was imported` : `before ${start.function} returned`;
  const lastLine = printed.trimEnd().split("\n").at(-1);
  const said = isImporting && typeof ending === "number" && lastLine ? `, after "${lastLine}"` : "";
  const advice = ending === "SIGKILL" ? "; the system may have run out of memory" : "";
  return new Error(`Python ${how} ${when}${placeOf(frames.reverse(), circumstances)}${said}${advice}`);
}

function headlineOf({ type, message }: Raised): string {
  const [first = "", ...rest] = message.split("\n").flatMap((line) => line.trim() || []);
  // scikit-learn and PyTorch wrap a child process's traceback, whose last line is the real cause.
  const more = message.includes("Traceback (most recent") ? rest.at(-1) : first.endsWith(":") ? rest[0] : undefined;
  const text = (more ? `${first} ${more}` : first).replace(/(?<!\.)\.$/, "");
  if (type === "UsageError") return text;
  if (type === "SystemExit") return `sys.exit(${text}) was called`;
  return text ? `${type}: ${text}` : type;
}

/** The innermost frame in the user's own code. */
function placeOf(frames: Raised["frames"], { folder, start }: Circumstances): string {
  const isOwn = (file: string): boolean => {
    const isInRoot = start.roots.some((root) => !relative(root, relative(folder, file)).startsWith("../"));
    return isAbsolute(file) && isInRoot && !/\/(site|dist)-packages\/|\/lib\/python\d/.test(relative(folder, file));
  };
  const frame = frames.findLast(([file]) => isOwn(file));
  return frame ? ` (${relative(folder, frame[0])}, line ${frame[1]})` : "";
}

function adviceFor(raised: Raised, circumstances: Circumstances): string | undefined {
  const { type, message, missingModule, params } = raised;
  const { start, isImporting } = circumstances;
  if (type === "SystemExit") {
    return isImporting
      ? `${start.file} is imported, so put what it does as a script under if __name__ == "__main__":`
      : "return the result instead";
  }
  if (type === "EOFError" && message === "EOF when reading a line") return "a trial has no input to read";
  if (missingModule) {
    const own = circumstances.isInPlace ? "" : "; if it is your own code, list it under files:";
    return `install it for ${start.interpreter}, or name another Python with interpreter:${own}`;
  }
  const [, name] = /^(?:'dict' object has no attribute )?'(.+)'$/.exec(message) ?? [];
  if (params && name !== undefined) {
    if (params.includes(name)) return type === "KeyError" ? undefined : `write trial.params["${name}"]`;
    const others = params.length > 0 ? ` (${suggest(name, params)})` : "";
    return `this trial has no such parameter${others}; declare it under params:, or use .get() if it has a when:`;
  }
  return circumstances.isInPlace ? undefined : adviceOnFile(raised, circumstances);
}

function adviceOnFile(raised: Raised, { folder, start }: Circumstances): string | undefined {
  const { type, message, missingFile } = raised;
  const advice = (paths: string): string => `to read it, add files: [${paths}] to the solver, or data: if it is large`;
  // NumPy gives the path only in its message.
  const path = missingFile === null ? /^(\S+) not found\.$/.exec(message)?.[1] : relative(folder, missingFile);
  if (path === undefined)
    return type === "FileNotFoundError" || MISSING_FILE.test(message) ? advice("its path") : undefined;
  // An absolute path elsewhere is simply missing.
  if (isAbsolute(path) || (path.startsWith("../") && message.includes(`'${missingFile}'`))) return undefined;
  if (existsSync(join(folder, dirname(start.file), path))) {
    return `trials run in the sweep file's folder, so write Path(__file__).parent / "${path}"`;
  }
  return `${advice(path)}${/^[^.].*\//.test(path) ? "; either takes a whole folder too" : ""}`;
}
