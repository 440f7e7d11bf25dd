import { basename, extname } from "node:path";
import {
  asWritten,
  type Catalog,
  defaultConfirmation,
  evenSumOf,
  expandBudgets,
  type Files,
  InputError,
  type Objective,
  type Parameters,
  type Plan,
  type Problem,
  quote,
  resolveObjective,
  SourceDocument,
  suggest,
  sweepNameSchema,
  sweepSchema,
  type WrittenSweep,
  within,
} from "@sweeplab/core";
import type { Sources } from "@sweeplab/store";
import { checkBudgetUnits, planInstances } from "./by-instance.ts";
import { checkSize } from "./counts.ts";
import { type DraftEntry, resolveEntries } from "./entries.ts";
import { type DraftInstance, resolveInstances } from "./instances.ts";
import { withoutIneffective } from "./no-effect.ts";
import { searchOf } from "./search-settings.ts";
import { SourceFiles } from "./source-files.ts";

/** Far above any sweep written by hand or by a script; YAML parses at a few MB a second. */
const MAX_SWEEP_CHARACTERS = 5_000_000;

/** Of instance files, and again of solvers' sources, this much is stored as written. A bundle takes the rest from the disk. */
const MAX_SOURCE_BYTES = 20_000_000;

export interface SweepSource {
  /** For messages, and for the sweep's default name. */
  fileName: string;
  text: string;
  files: Files;
}

/** A sweep that has been read and checked in full. Nothing has been written yet. */
export interface Draft {
  name: string;
  definition: string;
  plan: Plan;
  problem: Problem;
  /** In the plan's order. */
  instances: DraftInstance[];
  /** Users' solver files, by hash. */
  solverFiles: Map<string, Uint8Array>;
  /** By entry name, the parameters that users' solvers declare. */
  declared: Record<string, Parameters | undefined>;
  /** The files that were read, with the content to store by hash. Absent when the plan comes from no sweep file. */
  sources?: { files: Sources; contents: Map<string, Uint8Array> };
  /** What readers ignored or repaired. */
  notes: string[];
}

export async function draftSweep({ fileName, text, files }: SweepSource, catalog: Catalog): Promise<Draft> {
  if (text.length > MAX_SWEEP_CHARACTERS) {
    throw new InputError(`${fileName} has ${text.length} characters; a sweep file may have ${MAX_SWEEP_CHARACTERS}`);
  }
  const document = new SourceDocument(fileName, text);
  return document.locating(async () => {
    const problem = problemOf(document.data, catalog);
    const onRanges: string[] = [];
    const written = asWritten(
      document.parse(sweepSchema(problem, problem === catalog.problems[0])),
      document,
      onRanges,
    );
    const name = written.name ?? defaultName(fileName);
    const objective = within(["objective"], () =>
      resolveObjective(written.objective ?? problem.defaultObjective, problem.metrics),
    );
    if (objective.others && written.aggregate === "rank") {
      throw new InputError("a front is made of values, and ranks have none; use mean or geomean", ["aggregate"]);
    }
    const search = within(["search"], () => searchOf(written.search, objective));
    const aggregate = written.aggregate ?? (objective.runtime && "mean");
    // Uploads lie on no disk, so they are stored whole.
    const sourceBytes = files.folder === undefined ? Infinity : MAX_SOURCE_BYTES;
    const forSolvers = new SourceFiles(files, sourceBytes);
    const forInstances = new SourceFiles(files, problem.keepsFiles ? 0 : sourceBytes);
    const resolved = await resolveEntries(written.solvers, {
      catalog,
      problem,
      files: forSolvers,
      objective,
      isGrid: search.strategy === "grid",
    });
    const { instances, notes } = await resolveInstances(written, {
      problem,
      files: forInstances,
      objective: evenSumOf(objective),
      entries: resolved,
    });
    const mode = search.strategy === "grid" ? "grid" : "sampled";
    const entries = resolved.map((entry, index) =>
      withoutIneffective(entry, written.solvers[index]!, { problem, objective: evenSumOf(objective), instances, mode }),
    );
    const confirm = confirmationOf(written.confirm ?? search.strategy !== "grid", objective);
    const planned = within(["confirm", "by"], () => planInstances(instances, confirm));
    const plan: Plan = {
      problem: { name: problem.name, version: problem.version },
      objective,
      ...(aggregate && { aggregate }),
      seeds: written.seeds ?? null,
      budgets: expandBudgets(written.budget),
      timeout: written.timeout ?? null,
      search,
      confirm,
      instances: planned.instances,
      entries: entries.map(({ entry }) => entry),
    };
    checkBudgetUnits(plan.budgets, instances);
    checkSize(plan);
    notes.push(...onRanges, ...planned.notes, ...entries.flatMap((entry) => entry.notes));
    notes.push(...entries.flatMap(({ solver }) => solver.notes?.map((note) => `${solver.name}: ${note}`) ?? []));
    const declared = Object.fromEntries(
      entries.flatMap(({ solver }) => (solver.ref.code ? [[solver.name, solver.parameters]] : [])),
    );
    const sources = {
      files: { folder: files.folder, solverFiles: forSolvers.hashes, instanceFiles: forInstances.hashes },
      contents: new Map([...forSolvers.contents, ...forInstances.contents]),
    };
    return {
      name,
      definition: text,
      plan,
      problem,
      instances,
      solverFiles: solverFilesOf(entries),
      declared,
      sources,
      notes,
    };
  });
}

function problemOf(data: unknown, { problems }: Catalog): Problem {
  if (data === null) throw new InputError("the file is empty; `sweeplab init` writes one to start from", []);
  const name = (data as { problem?: unknown }).problem;
  const problem = name === undefined ? problems[0] : problems.find((known) => known.name === name);
  if (problem) return problem;
  const names = problems.map((known) => known.name);
  throw new InputError(`received ${quote(name)}; ${suggest(String(name), names)}`, ["problem"]);
}

function defaultName(fileName: string): string {
  const name = basename(fileName, extname(fileName));
  if (sweepNameSchema.safeParse(name).success) return name;
  throw new InputError(`the file's name, ${quote(name)}, cannot name a sweep; add a line such as name: my-sweep`, []);
}

function confirmationOf(written: NonNullable<WrittenSweep["confirm"]>, objective: Objective): Plan["confirm"] {
  if (written === false) return null;
  const usual = defaultConfirmation(objective);
  const { finalists = usual.finalists, seeds = usual.seeds, by } = written === true ? {} : written;
  return { finalists, seeds, ...(by && { by }) };
}

function solverFilesOf(entries: DraftEntry[]): Map<string, Uint8Array> {
  return new Map(entries.flatMap(({ solver }) => [...solver.blobs]));
}
