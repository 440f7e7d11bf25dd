import { type EntryContext, hashData, InputError, type PreparedSolver, within } from "@sweeplab/core";
import { createScratch, removeTree } from "@sweeplab/processes";
import { declaredDataOf, linksTo } from "../data.ts";
import type { UserEntry } from "../entry.ts";
import { Shipment } from "../shipment.ts";
import type { Original } from "../snapshot.ts";
import { variablesOf } from "../variables.ts";
import { Workplace } from "../workplace.ts";
import { bundleModule } from "./bundle.ts";
import { type Declaration, inspectModule } from "./inspect.ts";
import type { ModuleStart } from "./load.ts";

/** `inspector` is the program that calls `reportDeclaration`. */
export async function prepareModule(
  entry: UserEntry,
  { files }: EntryContext,
  inspector: string,
): Promise<PreparedSolver> {
  const shipment = new Shipment(files);
  await shipment.addDeclared(entry.files);
  return within(["module"], async () => {
    const { path, content, sources } = await bundleModule(entry.module!, files, entry.folder !== undefined);
    shipment.add(path, content);
    const start: ModuleStart = { bundle: path, deterministic: entry.deterministic };
    // The sources count too, so that any edit makes new trials, even one that the bundle does not show.
    const ref = shipment.refer("module", start, { ...entry, version: hashData([sources, entry.version]) });
    const contents = new Map<string, Original>([...shipment.contents(), ...linksTo(declaredDataOf(entry, files))]);
    const declared = await declarationOf(contents, path, entry, inspector);
    const parameters = Object.entries(declared.parameters ?? {});
    if (entry.params === "tune" && parameters.length > 0 && !parameters.some(([, { tune }]) => tune)) {
      const advice = "add tune: { min, max } to a number's declaration, or tune: true to a choice's";
      throw new InputError(`params: tune has nothing to search, since no parameter declares a range; ${advice}`);
    }
    const deterministic = entry.deterministic ?? declared.deterministic;
    return { name: entry.name, ref, parameters: declared.parameters, deterministic, blobs: shipment.blobs };
  });
}

async function declarationOf(
  contents: ReadonlyMap<string, Original>,
  bundle: string,
  entry: UserEntry,
  script: string,
): Promise<Declaration> {
  const scratch = createScratch();
  try {
    const workplace = new Workplace(scratch, contents, entry.folder);
    // Loading holds no GPU, so it must not reach one that a trial has.
    const variables = { ...variablesOf(entry), ...(entry.gpus !== undefined && { CUDA_VISIBLE_DEVICES: "" }) };
    const inspection = { script, bundle: workplace.pathOf(bundle), folder: workplace.folder, scratch, variables };
    return await inspectModule(inspection).finally(() => workplace.close());
  } finally {
    removeTree(scratch);
  }
}
