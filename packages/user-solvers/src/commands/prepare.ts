import { stat } from "node:fs/promises";
import { dirname, isAbsolute, normalize, relative } from "node:path";
import {
  type EntryContext,
  type Files,
  hashBytes,
  hashData,
  InputError,
  isFile,
  keepOf,
  type PreparedSolver,
  quote,
  within,
} from "@sweeplab/core";
import type { UserEntry } from "../entry.ts";
import { oncePerSolver, type Preparing } from "../preparing.ts";
import { SolverFiles } from "../solver-files.ts";
import { isInEnvironment, withEnvironmentPrograms } from "./environments.ts";
import type { CommandStart } from "./load.ts";
import { checkPatterns } from "./pattern.ts";
import { checkTemplate, optionalFlagsOf, placeholdersIn, RUNNING_NAMES, type RunningName } from "./template.ts";

const SCRIPT = /\.(py|[cm]?[jt]s|sh|bash|r|jl|rb|pl|lua|php|m|jar)$/i;
const INSTALLED = /(^|\/)s?bin$/;
const ABSOLUTE_PATH = /(?<=^|[\s"'=;&|(<])\/[^/\s"';&|()<>][^\s"';&|()<>]*/g;
/** These may hold spaces. */
const QUOTED_PATH = /(?<=(["']))\/[^"'\n]+(?=\1)/g;

export async function prepareCommand(entry: UserEntry, context: Preparing): Promise<PreparedSolver> {
  const { files } = context;
  const { name, params = {}, persistent, deterministic } = entry;
  const written = entry.command!.map(String);
  const declared = params === "tune" ? {} : params;
  const used = new Set(written.flatMap(placeholdersIn));
  if (persistent && used.size > 0) {
    const advice = "a persistent command reads each trial from its standard input instead";
    throw new InputError(`{${[...used][0]}} cannot be filled; ${advice}`, ["command"]);
  }
  if (!persistent) checkTemplate(written, declared);

  const { solverFiles, command, staying, version } = await oncePerSolver(entry, context, () =>
    gatherFiles(entry, context),
  );
  const flags = optionalFlagsOf(declared).filter((key) => used.has(key));
  const start: CommandStart = {
    command,
    persistent,
    deterministic,
    exitCodes: entry.exitCodes,
    optionalFlags: unlessEmpty(flags),
    patterns: within(["pattern"], () => patternsOf(entry, context)),
    given: unlessEmpty(
      persistent
        ? givenInRequests(entry)
        : RUNNING_NAMES.filter((key) => used.has(key) && !Object.hasOwn(declared, key)),
    ),
  };
  const unused = persistent || used.has("params") ? [] : Object.keys(declared).filter((key) => !used.has(key));
  return {
    name,
    ref: withEnvironmentPrograms(solverFiles.toRef("command", start, { ...entry, version }), staying, files),
    deterministic: deterministic ?? false,
    blobs: solverFiles.blobs,
    notes: unused.map((key) => `its command has no {${key}}, so that parameter never reaches it`),
  };
}

interface Gathered {
  solverFiles: SolverFiles;
  /** With the paths that its files have in a snapshot. */
  command: string[];
  /** The words that name programs in a virtual environment, which do not travel. */
  staying: string[];
  /** The entry's `version:`, with the content of any script that cannot travel. */
  version: UserEntry["version"];
}

async function gatherFiles(entry: UserEntry, context: Preparing): Promise<Gathered> {
  const { files } = context;
  const written = entry.command!.map(String);
  const solverFiles = await SolverFiles.declaredBy(entry, context);
  const staying: string[] = [];
  for (const word of entry.inPlace ? [] : written) if (await isInEnvironment(word, files)) staying.push(word);
  const kept = entry.keep ? keepOf(entry.keep).files : [];
  const command = entry.inPlace ? written : await addNamedFiles(written, { staying, kept }, files, solverFiles);
  if (!staying.includes(command[0]!)) await checkProgram(command[0]!, files);
  const scripts = entry.inPlace ? [] : await hashScriptsOutside(command, files);
  const version = scripts.length > 0 ? hashData([entry.version, scripts]) : entry.version;
  return { solverFiles, command, staying, version };
}

/** Empty lists are left out, since every key that is present changes the solver's version. */
const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

const givenInRequests = ({ steps, keep }: UserEntry): RunningName[] =>
  steps !== undefined ? ["folder", "firstStep"] : keep !== undefined ? ["folder"] : [];

function patternsOf({ pattern, persistent }: UserEntry, { problem, objective }: EntryContext): string[] | undefined {
  if (pattern === undefined) return undefined;
  if (persistent) throw new InputError("a persistent command answers in JSON; leave out pattern or persistent");
  if (problem.receive) throw new InputError("a pattern picks out metrics, so it needs problem: custom");
  checkPatterns([pattern].flat(), objective);
  return [pattern].flat();
}

const notUploaded = (script: string): InputError =>
  new InputError(`${script} cannot be uploaded; write it relative to the sweep file`, ["command"]);

/** Adds the files that arguments name, as in `train.py` and `--config=base.yaml`, and gives the command to run. */
async function addNamedFiles(
  command: readonly string[],
  { staying, kept }: Record<"staying" | "kept", readonly string[]>,
  files: Files,
  solverFiles: SolverFiles,
): Promise<string[]> {
  const words: string[] = [];
  for (const [index, written] of command.entries()) {
    const option = index === 0 || isAbsolute(written) ? "" : written.slice(0, written.indexOf("=") + 1);
    const value = written.slice(option.length);
    const word = isAbsolute(value) ? option + (await relocate(value, index === 0, files)) : written;
    words.push(word);
    if ((index === 0 && !word.includes("/")) || staying.includes(word)) continue;
    for (const path of new Set([word, word.slice(word.indexOf("=") + 1)])) {
      // A file that is kept is an output, even if a run by hand has left one. The command may count on its folder.
      if (kept.includes(normalize(path))) solverFiles.addFolderOf(path);
      else if (!isAbsolute(path) && (await isFile(files, path))) await solverFiles.addFile(path);
    }
  }
  return words;
}

/** Makes the absolute path of a user's script or program relative, so that it travels. Other paths are unchanged. */
async function relocate(path: string, isProgram: boolean, files: Files): Promise<string> {
  const isCode = SCRIPT.test(path) || (isProgram && !INSTALLED.test(dirname(path)));
  if (!isCode) return path;
  if (files.folder === undefined) throw notUploaded(path);
  const near = relative(files.folder, path);
  if (!(await isFile(files, near))) return path;
  return isProgram && !near.includes("/") ? `./${near}` : near;
}

/** The scripts that arguments name by absolute path inside a longer word, as after `sh -c`, which cannot be moved. */
async function hashScriptsOutside([, ...rest]: readonly string[], files: Files): Promise<string[]> {
  const scriptsLike = (pattern: RegExp): string[] =>
    rest.flatMap((word) => word.match(pattern) ?? []).filter((path) => SCRIPT.test(path));
  const bare = scriptsLike(ABSOLUTE_PATH);
  if (files.folder === undefined) {
    if (bare.length > 0) throw notUploaded(bare[0]!);
    return [];
  }
  const hashes: string[] = [];
  for (const path of new Set([...bare, ...scriptsLike(QUOTED_PATH)])) {
    if ((await stat(path).catch(() => undefined))?.isFile()) hashes.push(hashBytes(await files.read(path)));
  }
  return hashes;
}

/** Whether a program is on PATH is for each worker to find out. */
async function checkProgram(program: string, files: Files): Promise<void> {
  if (isAbsolute(program) || placeholdersIn(program).length > 0) return;
  const refuse = (advice: string): never => {
    throw new InputError(`received ${quote(program)}; ${advice}`, ["command", 0]);
  };
  const exists = await isFile(files, program);
  if (
    exists &&
    program.includes("/") &&
    /^#![^\n]*\r/.test(Buffer.from((await files.read(program)).subarray(0, 256)).toString())
  ) {
    refuse("its #! line has a Windows line end, so it cannot start; save it with LF line ends");
  }
  if (!exists && /^$|\s/.test(program)) refuse("no shell splits a command, so list each word: [python3, train.py]");
  if (!exists && program.includes("/")) refuse("there is no such file; paths are relative to the sweep file");
  if (exists && !program.includes("/"))
    refuse(`that would be looked for on PATH; write ./${program} for the file here`);
}
