// How a program in any language is handed an instance, and how its answer is taken.
import type { GivenInstance } from "@sweeplab/core";
import type { Instance } from "./instance.ts";

/** JSON laid out like an instance file, with nothing left to work out: ids are indexes, and `times` is always there. */
export function giveInstance(instance: Instance): GivenInstance {
  const { times, speeds, edges } = instance;
  const tasks = Array.from({ length: instance.tasks }, (_, id) => ({
    id,
    name: instance.taskIds?.[id],
    length: speeds?.length[id],
    release: instance.release?.[id],
    priority: instance.priority?.[id],
  }));
  const machines = Array.from({ length: instance.machines }, (_, id) => ({
    id,
    name: instance.machineIds?.[id],
    mips: speeds?.mips[id],
    price: instance.price?.[id],
    busyPower: instance.busyPower?.[id],
    idlePower: instance.idlePower?.[id],
    site: instance.site?.[id],
    load:
      instance.load &&
      Array.from(instance.load[id]!.from, (from, at) => ({ from, share: instance.load![id]!.share[at] })),
  }));
  const links = Array.from(edges?.from ?? [], (from, at) => ({ from, to: edges!.to[at], cost: edges!.cost[at] }));
  // Row by row, since the largest matrices would not fit in one string.
  const head = `${JSON.stringify({ tasks, machines, edges: links }).slice(0, -1)},"times":[`;
  const rows = tasks.map(({ id }) => {
    const row = times.subarray(id * instance.machines, (id + 1) * instance.machines);
    return Buffer.from(`${id === 0 ? "" : ","}[${row.join()}]`);
  });
  return { extension: ".json", content: Buffer.concat([Buffer.from(head), ...rows, Buffer.from("]}\n")]) };
}

/** A program scores its candidates itself, so their number is unknown unless it says. */
export function receiveAnswer(answer: unknown): unknown {
  if (typeof answer !== "object" || answer === null || !("assignment" in answer)) return answer;
  const { assignment, order, evaluations, bestSoFar } = answer as Record<string, unknown>;
  return { assignment, order: order ?? undefined, evaluations: evaluations ?? null, bestSoFar: bestSoFar ?? undefined };
}
