import { InputError, quote } from "@sweeplab/core";
import { type Blame, indexIds, resolveEdges, type WrittenEdge } from "./edges.ts";
import { type FileEntry, noteIf, RECORDED_MIPS, type Reading } from "./reader.ts";

/** Bytes by file name; undefined where the size is not given. */
type Sizes = Map<string, number | undefined>;

/** A task of a recorded workflow. */
export interface RecordedTask {
  id: string;
  /** Seconds. */
  runtime: number;
  reads: Sizes;
  writes: Sizes;
  /** Files that it uses without saying how. They are in both `reads` and `writes`. */
  unlinked?: Set<string>;
}

export interface Workflow {
  tasks: RecordedTask[];
  /** Possibly some twice. */
  edges: WrittenEdge[];
  /** From a list of files that stands apart from the tasks. */
  sizes?: Sizes;
  blameTask: Blame;
  blameEdge: Blame;
}

/** An edge carries the files that its parent writes and its child reads, at the size that the parent gives. */
export function readWorkflow(workflow: Workflow, { bandwidth }: FileEntry): Reading {
  const { tasks, edges, blameTask, blameEdge } = workflow;
  if (edges.length === 0) refuseImpliedEdges(workflow);
  const taskIds = tasks.map(({ id }) => id);
  const resolved = resolveEdges(indexIds(taskIds, blameTask), edges, blameEdge);
  const distinct = [...new Map(resolved.map((edge) => [edge.from * tasks.length + edge.to, edge])).values()];
  const sizes = distinct.map(({ from, to }) => sizesPassed(workflow, from, to, bandwidth === "free"));
  const bytes = sizes.map((passed) => passed.reduce((total, size) => total + Math.max(0, size), 0));
  if (bandwidth === undefined && bytes.some((count) => count > 0)) {
    const advice = "give the bytes per second, such as bandwidth: 12500000 for 100 Mbit/s, or bandwidth: free";
    throw new InputError(`its tasks pass data to each other; ${advice}`);
  }
  const rate = typeof bandwidth === "number" ? bandwidth : Infinity;
  return {
    work: { length: tasks.map(({ runtime }) => Math.max(0, runtime) * RECORDED_MIPS) },
    taskIds,
    edges: distinct.map((edge, index) => ({ ...edge, cost: bytes[index]! / rate })),
    notes: [
      ...noteIf(tasks.filter(({ runtime }) => runtime < 0).length, "negative runtimes, counted as 0"),
      ...noteIf(sizes.flat().filter((size) => size < 0).length, "negative file sizes on edges, counted as 0"),
      ...noteIf(sizes.filter((passed) => passed.length === 0).length, "edges that pass no file, and cost nothing"),
    ],
  };
}

/** Sizes come from the writer, else the list of files, else the reader. They may be unknown only if sending is free. */
function sizesPassed({ tasks, sizes, blameTask }: Workflow, from: number, to: number, isFree: boolean): number[] {
  const [{ writes, id }, { reads }] = [tasks[from]!, tasks[to]!];
  // Walks the shorter list, since one task may gather the files of thousands.
  const names = [...(writes.size < reads.size ? writes : reads).keys()];
  return names
    .filter((name) => writes.has(name) && reads.has(name))
    .map((name) => {
      const size = writes.get(name) ?? sizes?.get(name) ?? reads.get(name);
      if (isFree) return size ?? 0;
      const otherwise = "or write bandwidth: free";
      const unsure = [from, to].find((task) => tasks[task]!.unlinked?.has(name));
      if (unsure !== undefined) {
        throw blameTask(unsure, `${quote(name)} has no link; say whether it is input or output, ${otherwise}`);
      }
      if (size !== undefined) return size;
      const passing = `${quote(id)} passes ${quote(name)} to ${quote(tasks[to]!.id)}`;
      throw blameTask(from, `${passing}, but its size is missing or unclear; give it once, in bytes, ${otherwise}`);
    });
}

/** Pegasus can work the edges out from the files. Read without them, such tasks would pass for independent ones. */
function refuseImpliedEdges({ tasks, blameTask }: Workflow): void {
  const writers = new Map<string, RecordedTask>();
  for (const task of tasks) for (const name of task.writes.keys()) if (!task.reads.has(name)) writers.set(name, task);
  for (const [index, { id, reads }] of tasks.entries()) {
    const name = [...reads.keys()].find((name) => writers.has(name));
    if (name === undefined) continue;
    const passing = `${quote(id)} reads ${quote(name)}, which ${quote(writers.get(name)!.id)} writes`;
    throw blameTask(index, `${passing}, but the workflow lists no dependencies; give each task its parents`);
  }
}
