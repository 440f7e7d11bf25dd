import { InputError, type Path, quote, type SourceDocument } from "@sweeplab/core";
import { z } from "zod";
import { listOf } from "../fields.ts";
import { type FileEntry, noteIf, type Reading } from "./reader.ts";
import { type RecordedTask, readWorkflow } from "./workflow.ts";

const names = z.array(z.string()).default([]);
const measure = z.number().optional();

/** Version 1.5 keeps the graph apart from the measurements, and joins them by id. */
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

/** Versions 1.2 to 1.4 have one list, which refers to tasks by name. */
const inlineTasks = listOf(
  z.object({
    name: z.string(),
    parents: names,
    children: names,
    runtimeInSeconds: measure,
    runtime: measure,
    cores: measure,
    files: z.array(z.object({ name: z.string(), link: z.string(), sizeInBytes: measure, size: measure })).default([]),
  }),
).optional();
const inlineSchema = z.object({ workflow: z.object({ tasks: inlineTasks, jobs: inlineTasks }) });

interface Recorded {
  /** Where the list of tasks is. */
  path: Path;
  tasks: (RecordedTask & { parents: string[]; children: string[]; cores?: number })[];
  notes: string[];
}

/** A WfCommons workflow instance. */
export function readWfFormat(document: SourceDocument, entry: FileEntry): Promise<Reading> {
  return document.locating(() => {
    const isSplit = z.object({ workflow: z.object({ specification: z.object({}) }) }).safeParse(document.data).success;
    const { path, tasks, notes } = isSplit ? fromSplit(document) : fromInline(document);
    const edges = tasks.flatMap(({ id, parents, children }, task) => [
      ...parents.map((from) => ({ from, to: id, at: [...path, task, "parents"] })),
      ...children.map((to) => ({ from: id, to, at: [...path, task, "children"] })),
    ]);
    const reading = readWorkflow(
      {
        tasks,
        edges,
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
  const sizes = new Map(specification.files.map(({ id, sizeInBytes }) => [id, sizeInBytes]));
  const runs = new Map(execution.tasks.map((run) => [run.id, run]));
  const tasks = specification.tasks.map((task, index) => {
    const run = runs.get(task.id);
    if (!run) throw new InputError(`${quote(task.id)} has no runtime; add it to execution.tasks`, [...path, index]);
    const writes = new Map(task.outputFiles.map((name) => [name, sizes.get(name) ?? 0]));
    return { ...task, runtime: run.runtimeInSeconds, cores: run.coreCount, reads: new Set(task.inputFiles), writes };
  });
  const unsized = specification.tasks.flatMap(({ outputFiles }) => outputFiles).filter((name) => !sizes.has(name));
  return { path, tasks, notes: noteIf(unsized.length, "output files with no size, counted as empty") };
}

function fromInline(document: SourceDocument): Recorded {
  const { workflow } = document.parse(inlineSchema);
  const path = ["workflow", workflow.tasks ? "tasks" : "jobs"];
  const written = workflow.tasks ?? workflow.jobs;
  if (!written) throw new InputError("has no tasks; expected WfFormat 1.2 to 1.5", ["workflow"]);
  const tasks = written.map((task, index) => {
    const runtime = task.runtimeInSeconds ?? task.runtime;
    if (runtime === undefined) throw new InputError("has no runtime; add runtimeInSeconds", [...path, index]);
    const linked = (link: string): typeof task.files => task.files.filter((file) => file.link.toLowerCase() === link);
    const writes = new Map(linked("output").map((file) => [file.name, file.sizeInBytes ?? file.size ?? 0]));
    return { ...task, id: task.name, runtime, reads: new Set(linked("input").map(({ name }) => name)), writes };
  });
  // The old schema says KB, but published instances are only plausible in bytes.
  const lacksUnit = written.some(({ files }) => files.some(({ size }) => size !== undefined));
  const note = "each size is read as bytes; if this file means KB, divide the bandwidth by 1000";
  return { path, tasks, notes: lacksUnit ? [note] : [] };
}
