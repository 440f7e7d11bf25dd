import { InputError, type Path, quote, type SourceDocument } from "@sweeplab/core";
import * as z from "zod";
import { listOf } from "../fields.ts";
import { indexIds } from "./edges.ts";
import { type FileEntry, noteIf, type Reading } from "./reader.ts";
import { type RecordedTask, readWorkflow, type Workflow } from "./workflow.ts";

const names = z.array(z.string()).default([]);
const measure = z.number().optional();

const VERSIONS = /^1(\.[0-6](\.\d+)?)?$/;

/** Versions 1.5 and 1.6 keep the graph apart from the measurements, and join them by id. */
const splitSchema = z.object({
  workflow: z.object({
    specification: z.object({
      tasks: listOf(
        z.object({ id: z.string(), parents: names, children: names, inputFiles: names, outputFiles: names }),
      ),
      files: z.array(z.object({ id: z.string(), sizeInBytes: z.number() })).default([]),
    }),
    execution: z.object({
      tasks: z.array(z.object({ id: z.string(), runtimeInSeconds: z.number(), coreCount: measure })),
    }),
  }),
});

const inlineFile = z.object({
  name: z.string(),
  path: z.string().nullish(),
  link: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["input", "output"])),
  sizeInBytes: measure,
  size: measure,
});

/** Versions up to 1.4 have one list, which refers to tasks by name. */
const inlineTasks = listOf(
  z.object({
    name: z.string(),
    parents: names,
    children: names,
    runtimeInSeconds: measure,
    runtime: measure,
    cores: measure,
    files: z.array(inlineFile).default([]),
  }),
).optional();
const inlineSchema = z.object({ workflow: z.object({ tasks: inlineTasks, jobs: inlineTasks }) });

interface Recorded {
  /** Where the list of tasks is. */
  path: Path;
  tasks: (RecordedTask & { parents: string[]; children: string[]; cores?: number })[];
  sizes?: Workflow["sizes"];
  notes?: string[];
}

/** A WfCommons workflow instance. */
export function readWfFormat(document: SourceDocument, entry: FileEntry): Promise<Reading> {
  return document.locating(() => {
    const { schemaVersion = "1" } = Object(document.data) as { schemaVersion?: unknown };
    if (!VERSIONS.test(String(schemaVersion))) {
      throw new InputError(`received ${quote(schemaVersion)}; WfFormat is read up to version 1.6`, ["schemaVersion"]);
    }
    const isSplit = z.object({ workflow: z.object({ specification: z.object({}) }) }).safeParse(document.data).success;
    const { path, tasks, sizes, notes = [] } = isSplit ? fromSplit(document) : fromInline(document);
    const edges = tasks.flatMap(({ id, parents, children }, task) => [
      ...parents.map((from) => ({ from, to: id, at: [...path, task, "parents"] })),
      ...children.map((to) => ({ from: id, to, at: [...path, task, "children"] })),
    ]);
    const reading = readWorkflow(
      {
        tasks,
        edges,
        sizes,
        blameTask: (index, message) => new InputError(message, [...path, index]),
        blameEdge: (index, message) => new InputError(message, edges[index]!.at),
      },
      entry,
    );
    const parallel = tasks.filter(({ cores = 1 }) => cores > 1).length;
    const aboutCores = noteIf(parallel, "tasks that used several cores, each run on one machine for its recorded time");
    return { ...reading, notes: [...reading.notes!, ...notes, ...aboutCores] };
  });
}

function fromSplit(document: SourceDocument): Recorded {
  const { specification, execution } = document.parse(splitSchema).workflow;
  const path = ["workflow", "specification", "tasks"];
  const runsPath = ["workflow", "execution", "tasks"];
  const runs = indexIds(
    execution.tasks.map(({ id }) => id),
    (index, message) => new InputError(message, [...runsPath, index]),
  );
  const sizes = new Map<string, number | undefined>();
  for (const { id, sizeInBytes } of specification.files) {
    sizes.set(id, sizes.has(id) && sizes.get(id) !== sizeInBytes ? undefined : sizeInBytes);
  }
  const unsized = (files: string[]): RecordedTask["reads"] => new Map(files.map((name) => [name, undefined]));
  const tasks = specification.tasks.map((task, index) => {
    const run = execution.tasks[runs.get(task.id) ?? -1];
    if (!run) throw new InputError(`${quote(task.id)} has no runtime; add it to execution.tasks`, [...path, index]);
    const [reads, writes] = [unsized(task.inputFiles), unsized(task.outputFiles)];
    return { ...task, runtime: run.runtimeInSeconds, cores: run.coreCount, reads, writes };
  });
  for (const { id } of tasks) runs.delete(id);
  for (const [id, index] of runs) {
    throw new InputError(`${quote(id)} ran, but is not in specification.tasks; add it there`, [...runsPath, index]);
  }
  return { path, tasks, sizes };
}

function fromInline(document: SourceDocument): Recorded {
  const { workflow } = document.parse(inlineSchema);
  const path = ["workflow", workflow.tasks ? "tasks" : "jobs"];
  const written = workflow.tasks ?? workflow.jobs;
  if (!written) throw new InputError("has no tasks; expected WfFormat 1.2 to 1.6", ["workflow"]);
  const nameOf = fileNamer(written.flatMap(({ files }) => files));
  const tasks = written.map((task, index) => {
    const runtime = task.runtimeInSeconds ?? task.runtime;
    if (runtime === undefined) throw new InputError("has no runtime; add runtimeInSeconds", [...path, index]);
    const linked = (link: string): RecordedTask["reads"] =>
      new Map(
        task.files.filter((file) => file.link === link).map((file) => [nameOf(file), file.sizeInBytes ?? file.size]),
      );
    return { ...task, id: task.name, runtime, reads: linked("input"), writes: linked("output") };
  });
  // The old schema says KB, but published instances are only plausible in bytes.
  const lacksUnit = written.some(({ files }) => files.some(({ size }) => size !== undefined));
  const note = "each size is read as bytes; if this file means KB, divide the bandwidth by 1000";
  return { path, tasks, notes: lacksUnit ? [note] : [] };
}

type InlineFile = z.infer<typeof inlineFile>;

/** A file's path tells it apart only where its name is written in several folders, since readers may leave the path out. */
function fileNamer(files: InlineFile[]): (file: InlineFile) => string {
  const outputs = files.filter(({ link }) => link === "output");
  const lastPaths = new Map(outputs.map(({ name, path }) => [name, path]));
  const shared = new Set(outputs.filter(({ name, path }) => lastPaths.get(name) !== path).map(({ name }) => name));
  for (const { name, path } of files) if (!path) shared.delete(name);
  return ({ name, path }) => (shared.has(name) ? `${path!.replace(/\/$/, "")}/${name}` : name);
}
