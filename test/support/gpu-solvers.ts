import { existsSync, readFileSync } from "node:fs";

/**
 * Logs each trial with the devices that it sees, and with the other living solver processes that have seen one of them.
 * A process whose worker was killed is about to end itself, and does not count.
 */
export const GPU_MODULE = `
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
const gpus = process.env.CUDA_VISIBLE_DEVICES;
const ids = gpus ? gpus.split(",") : [];
function isAlive(pid) {
  try {
    return !/\\) Z/.test(readFileSync("/proc/" + pid + "/stat", "utf8"));
  } catch {
    return false;
  }
}
export default async ({ params, seed }) => {
  const log = process.env.GPU_LOG;
  const earlier = existsSync(log) ? readFileSync(log, "utf8").split("\\n").slice(0, -1).map(JSON.parse) : [];
  const others = earlier.filter((one) => one.pid !== process.pid && ids.some((id) => one.gpus?.split(",").includes(id)));
  const processes = [...new Map(others.map((one) => [one.pid, one])).values()];
  const sharers = processes.filter(({ pid, parent }) => isAlive(pid) && isAlive(parent)).map(({ tag }) => tag);
  appendFileSync(log, JSON.stringify({ tag: params.tag, gpus, sharers, pid: process.pid, parent: process.ppid }) + "\\n");
  await setTimeout(params.ms ?? 20);
  while (params.waitsFor && readFileSync(log, "utf8").split("\\n").length <= params.waitsFor) await setTimeout(10);
  return seed;
};
`;

/** An entry for `GPU_MODULE`, which has to be saved as gpu.mjs. */
export const gpuEntry = (tag, gpus, params = {}) => ({
  name: tag,
  module: "gpu.mjs",
  gpus,
  params: { tag, ...params },
});

export const gpuTrialsIn = (log) =>
  existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1).map(JSON.parse) : [];
