import { hashData, InputError, type PreparedSolver, within } from "@sweeplab/core";
import { createScratch, removeTree } from "@sweeplab/processes";
import { declaredDataOf, linksTo } from "../data.ts";
import type { UserEntry } from "../entry.ts";
import { oncePerSolver, type Preparing } from "../preparing.ts";
import type { Original } from "../snapshot.ts";
import { SolverFiles } from "../solver-files.ts";
import { variablesOf } from "../variables.ts";
import { WorkingFolder } from "../working-folder.ts";
import { type Bundle, bundleModule } from "./bundle.ts";
import { type Declaration, inspectModule } from "./inspect.ts";
import type { ModuleStart } from "./load.ts";

/** `inspector` is the program that calls `reportDeclaration`. */
export async function prepareModule(entry: UserEntry, context: Preparing, inspector: string): Promise<PreparedSolver> {
  const solver = await oncePerSolver(entry, context, () => bundleAndInspect(entry, context, inspector));
  const parameters = Object.values(solver.parameters ?? {});
  if (entry.params === "tune" && parameters.length > 0 && !parameters.some(({ tune }) => tune)) {
    const advice = "add tune: { min, max } to a number's declaration, or tune: true to a choice's";
    throw new InputError(`params: tune has nothing to search, since no parameter declares a range; ${advice}`, [
      "module",
    ]);
  }
  return { ...solver, name: entry.name };
}

async function bundleAndInspect(
  entry: UserEntry,
  context: Preparing,
  inspector: string,
): Promise<Omit<PreparedSolver, "name">> {
  const { files } = context;
  const solverFiles = await SolverFiles.declaredBy(entry, context);
  return within(["module"], async () => {
    const bundle = await bundleModule(entry.module!, files, entry.folder !== undefined);
    const { path, content, sources } = bundle;
    solverFiles.add(path, content);
    const start: ModuleStart = { bundle: path, deterministic: entry.deterministic };
    // The sources count too, so that any edit makes new trials, even one that the bundle does not show.
    const ref = solverFiles.toRef("module", start, { ...entry, version: hashData([sources, entry.version]) });
    const contents = new Map<string, Original>([...solverFiles.contents(), ...linksTo(declaredDataOf(entry, files))]);
    const { parameters, deterministic } = await declarationOf(contents, bundle, entry, inspector);
    return { ref, parameters, deterministic: entry.deterministic ?? deterministic, blobs: solverFiles.blobs };
  });
}

async function declarationOf(
  contents: ReadonlyMap<string, Original>,
  { path, usesApi }: Bundle,
  entry: UserEntry,
  script: string,
): Promise<Declaration> {
  const scratch = createScratch();
  try {
    const workingFolder = new WorkingFolder(scratch, contents, entry.folder);
    // Loading holds no GPU, so it must not reach one that a trial has.
    const variables = { ...variablesOf(entry), ...(entry.gpus !== undefined && { CUDA_VISIBLE_DEVICES: "" }) };
    const inspection = {
      script,
      bundle: workingFolder.pathOf(path),
      usesApi,
      folder: workingFolder.path,
      scratch,
      variables,
    };
    return await inspectModule(inspection).finally(() => workingFolder.close());
  } finally {
    removeTree(scratch);
  }
}
