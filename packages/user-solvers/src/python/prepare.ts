import { basename, dirname, isAbsolute, join, normalize, relative, resolve } from "node:path";
import { type Files, InputError, keepOf, type PreparedSolver, quote, suggest, within } from "@sweeplab/core";
import { withEnvironmentPrograms } from "../commands/environments.ts";
import type { UserEntry } from "../entry.ts";
import { oncePerSolver, type Preparing } from "../preparing.ts";
import { SolverFiles } from "../solver-files.ts";
import { dataFilesOf } from "./data-files.ts";
import { LocalModules, SOURCE_FOLDER } from "./imports.ts";
import { isRelativePath } from "./locate.ts";
import type { PythonStart } from "./protocol.ts";
import type { Statement } from "./source.ts";

const DEFAULT_INTERPRETER = "python3";

const TARGET = /^(.+):([\p{L}_][\p{L}\p{N}_.]*)$/u;

export async function preparePython(entry: UserEntry, context: Preparing): Promise<PreparedSolver> {
  const code = await oncePerSolver(entry, context, () => gatherCode(entry, context));
  return { ...code, name: entry.name, deterministic: entry.deterministic ?? false, notes: notesOnNone(entry) };
}

async function gatherCode(entry: UserEntry, context: Preparing): Promise<Pick<PreparedSolver, "ref" | "blobs">> {
  const { files } = context;
  const { deterministic, interpreter = DEFAULT_INTERPRETER } = entry;
  const solverFiles = await SolverFiles.declaredBy(entry, context);
  const modules = new LocalModules(files);
  const target = await within(["python"], () => findTarget(entry.python!, modules, files));
  for (const [path, { content }] of modules.found) solverFiles.add(path, content);
  const outputs = [...(entry.keep ? keepOf(entry.keep).files : []), ...(entry.outputs ?? [])];
  if (!entry.inPlace)
    for (const path of await dataFilesOf(modules.found, files, outputs)) await solverFiles.addFile(path);
  const start: PythonStart = { ...target, interpreter, deterministic };
  const staying = isRelativePath(interpreter) ? [interpreter] : [];
  const ref = withEnvironmentPrograms(solverFiles.toRef("python", start, entry), staying, files);
  return { ref, blobs: solverFiles.blobs };
}

/** YAML spells it null, and reads None as text. */
function notesOnNone({ params = {} }: UserEntry): string[] {
  const names = Object.entries(params).flatMap(([name, values]) => (/"None"/.test(JSON.stringify(values)) ? name : []));
  return names.map((name) => `${name} gets the text "None"; for Python's None, write null`);
}

async function findTarget(
  written: string,
  modules: LocalModules,
  files: Files,
): Promise<Pick<PythonStart, "module" | "function" | "file" | "roots">> {
  const [, place, name] = TARGET.exec(written) ?? [];
  if (!place || !name) throw new InputError(`received ${quote(written)}; write MODULE:FUNCTION, as in train:objective`);
  const { module, root, file } = await findModule(place, modules, files);
  // A script finds its neighbours by their bare names.
  const own = (await modules.isPackage(dirname(file))) ? [] : [dirname(file)];
  const candidates = [...new Set([root, ".", ...own])];
  await modules.addAll(module, candidates);
  // Where src is imported as a package, what lies in it must not hide installed packages of the same name.
  const isSourceLayout = ![...modules.found.keys()].some((path) => path.startsWith(`${SOURCE_FOLDER}/`));
  if (isSourceLayout) candidates.push(SOURCE_FOLDER);
  const used = await modules.addAll(module, candidates);
  checkFunction(name, file, modules.found.get(file)!.statements);
  return { module, function: name, file, roots: candidates.filter((one) => one === "." || used.has(one)) };
}

/** `place` is a dotted name, or the path of a file. `root` is the folder from which it is imported. */
async function findModule(
  place: string,
  modules: LocalModules,
  files: Files,
): Promise<{ module: string; root: string; file: string }> {
  if (isAbsolute(place)) throw new InputError(`${place} cannot travel; write it relative to the sweep file`);
  const isPath = place.includes("/") || place.endsWith(".py");
  const path = isPath ? normalize(place.replace(/\.py$/, "")) : place.replaceAll(".", "/");
  let root = isPath ? dirname(path) : ".";
  while (isPath && root !== "." && (await modules.isPackage(root))) root = join(root, "..");
  const module = relative(resolve(root), resolve(path)).replaceAll("/", ".");
  for (const base of isPath ? ["."] : [".", SOURCE_FOLDER]) {
    const file = (await modules.filesOf(join(base, path))).at(-1);
    if (file === undefined) continue;
    if (!basename(path).includes(".")) return { module, root: join(base, root), file };
    throw new InputError(`Python cannot import ${file}, since its name has a dot in it; rename it`);
  }
  const beside = await files.match(join(dirname(path), "*.py"));
  const advice = beside.length > 0 ? suggest(`${path}.py`, beside) : "modules are found from the sweep file's folder";
  throw new InputError(
    `there is no ${path}.py ${files.folder ? `in ${files.folder}` : "among the uploads"}; ${advice}`,
  );
}

/** Catches a typing error before any trial runs. Only Python can tell what a name that does occur stands for. */
function checkFunction(name: string, file: string, statements: readonly Statement[]): void {
  const code = statements.map((statement) => statement.code).join("\n");
  const words = new Set(code.match(/[\p{L}\p{N}_]+/gu));
  if (!file.endsWith(".py") || words.has(name.split(".")[0]!) || /\bimport\s*\*|\b__getattr__\b/.test(code)) return;
  const defined = [...code.matchAll(/^(?:async )?def (\S+?)\s*\(/gm)].map(([, one]) => one!);
  const advice = defined.length > 0 ? suggest(name, defined) : `add def ${name}(trial) to it`;
  throw new InputError(`${file} has no function ${name}; ${advice}`);
}
