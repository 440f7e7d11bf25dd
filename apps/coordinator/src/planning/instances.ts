import {
  type Files,
  hashBytes,
  InputError,
  MAX_INSTANCES,
  MAX_TOTAL_BYTES,
  type NamedInstance,
  type Objective,
  type PlanInstance,
  type Problem,
  type WrittenSweep,
  within,
} from "@sweeplab/core";
import type { DraftEntry } from "./entries.ts";

/** Redis takes no larger value. */
const MAX_INSTANCE_BYTES = 512 * 1024 * 1024;

export interface DraftInstance extends PlanInstance {
  content: Uint8Array;
  features: Record<string, number> | undefined;
}

interface Context {
  problem: Problem;
  files: Files;
  objective: Objective;
  entries: readonly DraftEntry[];
}

/** Reads or generates every instance, and checks that each solver can handle each. */
export async function resolveInstances(
  written: WrittenSweep,
  context: Context,
): Promise<{ instances: DraftInstance[]; notes: string[] }> {
  const { problem, files } = context;
  const collection = new Collection(context);
  const sections = { instances: written.instances ?? problem.defaultEntries ?? [], test: written.test };
  for (const [key, items] of Object.entries(sections)) {
    const heldOut = key === "test";
    for (const [index, item] of items.entries()) {
      await within([key, index], async () => {
        for await (const named of problem.instances(item, { files, heldOut })) collection.add(named, heldOut);
      });
    }
  }
  return collection;
}

class Collection {
  readonly instances: DraftInstance[] = [];
  readonly notes: string[] = [];
  private readonly names = new Set<string>();
  private readonly namesByHash = new Map<string, string>();
  private bytes = 0;

  constructor(private readonly context: Context) {}

  add({ name, group, instance, notes = [] }: NamedInstance<unknown>, heldOut: boolean): void {
    this.checkSolvable(name, instance);
    const content = this.context.problem.encode(instance);
    const hash = hashBytes(content);
    const twin = this.namesByHash.get(hash);
    if (twin === name) throw new InputError(`${name} is listed twice; remove one, or it would count double`);
    if (twin) throw new InputError(`${name} has the same content as ${twin}; remove one, or it would count double`);
    if (this.names.has(name)) {
      throw new InputError(`two different instances are called ${name}; rename a file, or give a generator a name:`);
    }
    this.bytes += content.length;
    this.checkLimits(name, content.length);
    this.names.add(name);
    this.namesByHash.set(hash, name);
    const features = this.context.problem.features?.(instance);
    this.instances.push({ name, group: group ?? null, heldOut, hash, content, features });
    this.notes.push(...notes.map((note) => `${name}: ${note}`));
  }

  private checkSolvable(name: string, instance: unknown): void {
    const { problem, objective, entries } = this.context;
    const unfit = problem.refuses?.(instance, objective);
    if (unfit) throw new InputError(`${name} does not suit the objective: ${unfit}`);
    for (const { entry, solver } of entries) {
      const reason = solver.refuses?.(instance, objective);
      if (reason) throw new InputError(`${entry.name} cannot solve ${name}: ${reason}`);
    }
  }

  private checkLimits(name: string, bytes: number): void {
    const split = "split it into several sweeps";
    if (bytes > MAX_INSTANCE_BYTES)
      throw new InputError(`${name} takes ${bytes} bytes; the limit is ${MAX_INSTANCE_BYTES}`);
    if (this.instances.length >= MAX_INSTANCES)
      throw new InputError(`a sweep may have ${MAX_INSTANCES} instances; ${split}`);
    if (this.bytes > MAX_TOTAL_BYTES)
      throw new InputError(`a sweep's instances may take ${MAX_TOTAL_BYTES / 1e9} GB; ${split}`);
  }
}
