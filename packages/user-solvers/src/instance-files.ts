import { join } from "node:path";
import type { Problem } from "@sweeplab/core";
import { LRUCache } from "lru-cache";
import { Snapshot } from "./snapshot.ts";

const CACHE = { max: 1000, maxSize: 256 * 1024 * 1024 };

interface Copy {
  snapshot: Snapshot;
  path: string;
}

/** The instances that solvers in this process have been handed as files. The oldest are removed. */
const copies = new LRUCache<object, Copy>({ ...CACHE, dispose: ({ snapshot }) => snapshot.remove() });

/** An instance's name, or the path of an untouched copy of its file. */
export function handOver(problem: Problem, instance: unknown, scratch: string): string | number {
  let copy = copies.get(instance as object);
  if (!copy) {
    const given = problem.give(instance);
    if (typeof given !== "object") return given;
    // A file's own name is no part of its identity, so no result may depend on it.
    const name = `instance${given.extension}`;
    const snapshot = new Snapshot(scratch, [[name, given.content]]);
    copy = { snapshot, path: join(snapshot.root, name) };
    copies.set(instance as object, copy, { size: Math.min(given.content.length + 1, CACHE.maxSize) });
  }
  copy.snapshot.restore();
  return copy.path;
}
