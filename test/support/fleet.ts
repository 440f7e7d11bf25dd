import { existsSync, readFileSync } from "node:fs";
import { project, said, until } from "./product.ts";
import { startRedis } from "./redis.ts";
import { SLEEPER, sleepingSweep } from "./sweeps.ts";

/** A Redis and a sweep of the sleeping solver, whose trials log their starts and, with `gated`, wait for `openGate`. */
export async function sleepingFleet(params, { gated = false, ...changes } = {}) {
  const redis = await startRedis();
  const user = project({ "sleeper.mjs": SLEEPER });
  const log = user.path("starts.log");
  user.write("s.yaml", sleepingSweep({ ...params, log, ...(gated && { gate: user.path("gate") }) }, changes));
  const starts = () =>
    existsSync(log)
      ? readFileSync(log, "utf8")
          .trim()
          .split("\n")
          .filter(Boolean)
          .map((line) => JSON.parse(line))
      : [];
  return {
    redis,
    user,
    starts,
    started: (count) => until(() => starts().length >= count),
    openGate: () => user.write("gate", ""),
    coordinator: (...flags) => user.start(["run", "s.yaml", "--json", "--redis", redis.url, "--cores", 0, ...flags]),
    /** Wrapped, since awaiting a process itself would wait for its end. */
    async worker(cores = 1, ...flags) {
      const process = user.start(["worker", "--redis", redis.url, "--allow-code", "--cores", cores, ...flags]);
      await said(process, "is ready");
      return { process };
    },
  };
}

export async function countsOf(run) {
  const { stdout, stderr } = await run;
  if (stdout === "") throw new Error(stderr);
  return JSON.parse(stdout);
}
