import { InputError } from "@sweeplab/core";
import { type Blame, indexIds, resolveEdges, type WrittenEdge } from "./edges.ts";
import { type FileEntry, noteIf, RECORDED_MIPS, type Reading } from "./reader.ts";

/** A task of a recorded workflow. Files are by name, with their sizes in bytes. */
export interface RecordedTask {
  id: string;
  /** Seconds. */
  runtime: number;
  reads: Set<string>;
  writes: Map<string, number>;
}

export interface Workflow {
  tasks: RecordedTask[];
  /** Possibly some twice. */
  edges: WrittenEdge[];
  blameTask: Blame;
  blameEdge: Blame;
}

/** An edge carries the files that its parent writes and its child reads, at the size that the parent gives. */
export function readWorkflow({ tasks, edges, blameTask, blameEdge }: Workflow, { bandwidth }: FileEntry): Reading {
  const taskIds = tasks.map(({ id }) => id);
  const resolved = resolveEdges(indexIds(taskIds, blameTask), edges, blameEdge);
  const distinct = [...new Map(resolved.map((edge) => [edge.from * tasks.length + edge.to, edge])).values()];
  const sizes = distinct.map(({ from, to }) => sizesPassed(tasks[from]!, tasks[to]!));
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

/** Walks the shorter list, since one task may gather the files of thousands. */
function sizesPassed({ writes }: RecordedTask, { reads }: RecordedTask): number[] {
  const names = writes.size < reads.size ? [...writes.keys()] : [...reads];
  return names.filter((name) => writes.has(name) && reads.has(name)).map((name) => writes.get(name)!);
}
