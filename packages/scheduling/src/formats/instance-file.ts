import { InputError, type SourceDocument } from "@sweeplab/core";
import * as z from "zod";
import { amount, label, listOf, positive, rateFields, share } from "../fields.ts";
import { checkSize } from "../limits.ts";
import type { Edge, Matrix } from "../parts.ts";
import { indexIds, resolveEdges } from "./edges.ts";
import { isAmount, notAnAmount, type Reading } from "./reader.ts";

const taskSchema = z.strictObject({
  id: label.optional(),
  length: amount.optional(),
  release: amount.optional(),
  priority: amount.optional(),
});

const machineSchema = z.strictObject({
  id: label.optional(),
  mips: positive.optional(),
  ...rateFields(amount),
  site: label.optional(),
  load: z.array(z.strictObject({ from: amount, share })).optional(),
});

const instanceFileSchema = z.strictObject({
  tasks: listOf(taskSchema).optional(),
  machines: listOf(machineSchema).optional(),
  // Its cells are checked as they are copied, which stops at the first of perhaps millions of wrong ones.
  times: listOf(listOf(z.unknown())).optional(),
  edges: z.array(z.strictObject({ from: label, to: label, cost: amount.optional() })).optional(),
});
type Written = z.infer<typeof instanceFileSchema>;

/** Our own YAML or JSON format, the only one that can say everything in the model. */
export function readInstanceFile(document: SourceDocument): Promise<Reading> {
  const written = document.parse(instanceFileSchema);
  return document.locating(() => {
    const { tasks, machines, times, edges = [] } = written;
    const work = times ? matrixOf(times, written) : speedsOf(written);
    const taskIds = idsOf(tasks ?? times!.map(() => ({})));
    const machineIds = machines && idsOf(machines);
    indexIds(machineIds ?? [], (index, message) => new InputError(message, ["machines", index, "id"]));
    return {
      work,
      taskIds,
      machineIds,
      edges: edgesOf(edges, taskIds),
      release: tasks?.map(({ release = 0 }) => release),
      priority: tasks?.map(({ priority = 1 }) => priority),
      price: machines?.map(({ price = 0 }) => price),
      busyPower: machines?.map(({ busyPower = 0 }) => busyPower),
      idlePower: machines?.map(({ idlePower = 0 }) => idlePower),
      site: machines?.map(({ site = "" }) => String(site)),
      load: machines?.map(loadOf),
    };
  });
}

const idsOf = (items: { id?: string | number }[]): string[] => items.map(({ id }, index) => String(id ?? index));

function speedsOf({ tasks, machines }: Written): Reading["work"] {
  const missing = (...path: (string | number)[]): never => {
    throw new InputError("missing; give each task a length and each machine its mips, or give a times matrix", path);
  };
  const length = tasks?.map((task, index) => task.length ?? missing("tasks", index, "length")) ?? missing("tasks");
  const mips = machines?.map((machine, index) => machine.mips ?? missing("machines", index, "mips"));
  return mips ? { length, mips } : { length };
}

function matrixOf(rows: unknown[][], { tasks, machines }: Written): Matrix {
  const columns = machines?.length ?? rows[0]!.length;
  checkSize(rows.length, columns);
  if (tasks && tasks.length !== rows.length) {
    throw new InputError(`received ${rows.length} rows for ${tasks.length} tasks; give a row per task`, ["times"]);
  }
  const both = "times already says how long each task takes; remove one of the two";
  const withLength = tasks?.findIndex(({ length }) => length !== undefined) ?? -1;
  if (withLength >= 0) throw new InputError(both, ["tasks", withLength, "length"]);
  const withMips = machines?.findIndex(({ mips }) => mips !== undefined) ?? -1;
  if (withMips >= 0) throw new InputError(both, ["machines", withMips, "mips"]);

  const times = new Float64Array(rows.length * columns);
  for (const [task, row] of rows.entries()) {
    if (row.length !== columns) {
      throw new InputError(`received ${row.length} times for ${columns} machines; give one each`, ["times", task]);
    }
    const wrong = row.findIndex((time) => typeof time !== "number" || !isAmount(time));
    if (wrong >= 0) throw new InputError(notAnAmount(row[wrong], "a run time"), ["times", task, wrong]);
    times.set(row as number[], task * columns);
  }
  return { times, machines: columns };
}

function edgesOf(edges: NonNullable<Written["edges"]>, taskIds: string[]): Edge[] {
  const indexes = indexIds(taskIds, (index, message) => new InputError(message, ["tasks", index, "id"]));
  const blame = (index: number, message: string): InputError => new InputError(message, ["edges", index]);
  const named = edges.map(({ from, to }) => ({ from: String(from), to: String(to) }));
  const seen = new Set<number>();
  return resolveEdges(indexes, named, blame).map(({ from, to }, index) => {
    const pair = from * taskIds.length + to;
    if (seen.has(pair)) throw blame(index, `the edge ${taskIds[from]} → ${taskIds[to]} is given twice; keep one`);
    seen.add(pair);
    return { from, to, cost: edges[index]!.cost ?? 0 };
  });
}

function loadOf({ load = [] }: z.infer<typeof machineSchema>, machine: number): { from: number[]; share: number[] } {
  const from = load.map((step) => step.from);
  const early = from.findIndex((time, step) => step > 0 && time <= from[step - 1]!);
  if (early >= 0) {
    const message = `received ${from[early]} after ${from[early - 1]}; list the changes in order of time`;
    throw new InputError(message, ["machines", machine, "load", early, "from"]);
  }
  return { from, share: load.map((step) => step.share) };
}
