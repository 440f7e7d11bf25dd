import { type InputError, quote, suggest } from "@sweeplab/core";
import type { Edge } from "../parts.ts";

/** Makes the error for a file's item at `index`, such as its third edge. */
export type Blame = (index: number, message: string) => InputError;

export interface WrittenEdge {
  from: string;
  to: string;
}

/** Above this, a search for a similar id costs more than it helps. */
const MAX_SUGGESTIONS = 12;

export function indexIds(ids: readonly string[], blame: Blame): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const [index, id] of ids.entries()) {
    if (indexes.has(id)) throw blame(index, `the id ${quote(id)} is used twice; give each its own`);
    indexes.set(id, index);
  }
  return indexes;
}

/** Edges between task numbers, in the written order. Unknown ids and cycles are refused. */
export function resolveEdges(
  indexes: ReadonlyMap<string, number>,
  written: readonly WrittenEdge[],
  blame: Blame,
): Omit<Edge, "cost">[] {
  const ids = [...indexes.keys()];
  const edges = written.map(({ from, to }, index) => {
    const unknown = [from, to].find((id) => !indexes.has(id));
    if (unknown === undefined) return { from: indexes.get(from)!, to: indexes.get(to)! };
    const advice = ids.length <= MAX_SUGGESTIONS ? suggest(unknown, ids) : "add that task, or correct the id";
    throw blame(index, `no task has the id ${quote(unknown)}; ${advice}`);
  });
  const cycle = findCycle(ids.length, edges);
  if (!cycle) return edges;
  const names = [...cycle, cycle[0]!].map((edge) => written[edge]!.from);
  const shown = names.length > 8 ? [...names.slice(0, 4), "...", ...names.slice(-3)] : names;
  const last = cycle.reduce((a, b) => Math.max(a, b));
  throw blame(last, `these tasks wait for each other in a cycle: ${shown.join(" → ")}; remove one of its edges`);
}

/** The edges of one cycle, in order. */
function findCycle(tasks: number, edges: readonly Omit<Edge, "cost">[]): number[] | undefined {
  const children = Array.from({ length: tasks }, (): number[] => []);
  const waiting = new Int32Array(tasks);
  for (const { from, to } of edges) {
    children[from]!.push(to);
    waiting[to]!++;
  }
  const free = [...waiting.keys()].filter((task) => waiting[task] === 0);
  for (const task of free) for (const child of children[task]!) if (--waiting[child]! === 0) free.push(child);
  if (free.length === tasks) return undefined;

  // Every task left waits for another one left, so walking up from any of them comes round.
  const blocking = new Int32Array(tasks);
  for (const [index, { from, to }] of edges.entries()) if (waiting[from]! > 0) blocking[to] = index;
  const walked = new Set<number>();
  let edge = blocking[waiting.findIndex((count) => count > 0)]!;
  for (; !walked.has(edge); edge = blocking[edges[edge]!.from]!) walked.add(edge);
  const path = [...walked];
  return path.slice(path.indexOf(edge)).reverse();
}
