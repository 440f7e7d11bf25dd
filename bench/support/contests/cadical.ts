// The SAT solver CaDiCaL on random formulas. Its count of conflicts stands for run time, and is the same on every host.
import { spawnSync } from "node:child_process";
import { buildSpace, type Params, Random } from "@sweeplab/core";
import { mean } from "@sweeplab/stats";
import { solverSeed, times } from "../tuning/scenario.ts";
import type { Task } from "./task.ts";

const [TRAINING, HELD_OUT] = [50, 100];
/** In conflicts. */
export const CUTOFF = 2000;
export const PENALTY = 10;
/** Half of such formulas can be satisfied, and they are the hardest (Crawford and Auton 1996). */
const CLAUSES_PER_VARIABLE = 4.26;

/** Uniform random 3-SAT, in the DIMACS format. */
const formulas = times(TRAINING + HELD_OUT, (index) => {
  const random = Random.of("formula", index);
  const variables = 80 + random.below(41);
  const clauses = times(Math.round(CLAUSES_PER_VARIABLE * variables), () => {
    const chosen = new Set<number>();
    while (chosen.size < 3) chosen.add(1 + random.below(variables));
    return `${[...chosen].map((variable) => (random.below(2) ? variable : -variable)).join(" ")} 0\n`;
  });
  return `p cnf ${variables} ${clauses.length}\n${clauses.join("")}`;
});

const flag = (isOn: boolean, when?: string) => ({ choices: ["false", "true"], default: String(isOn), when });
const count = (min: number, max: number, usual: number, when?: string) => ({
  min,
  max,
  type: "integer" as const,
  log: true,
  default: usual,
  when,
});

/** The options that act within a few hundred conflicts, with CaDiCaL's defaults. */
const space = buildSpace(
  {
    params: {
      restart: flag(true),
      restartint: count(1, 1000, 2, "restart == 'true'"),
      restartmargin: { min: 0, max: 100, type: "integer", default: 10, when: "restart == 'true'" },
      score: flag(true),
      scorefactor: { min: 500, max: 1000, type: "integer", default: 950, when: "score == 'true'" },
      stabilizeonly: flag(false),
      stabilizeint: count(10, 10_000, 1000, "stabilizeonly == 'false'"),
      bumpreason: flag(true),
      phase: flag(true),
      forcephase: flag(false),
      target: { choices: ["0", "1", "2"], default: "1" },
      rephaseint: count(10, 10_000, 1000),
      reduceint: count(10, 10_000, 300),
      reducetarget: { min: 10, max: 100, type: "integer", default: 75 },
      chronoalways: flag(false),
      shrink: { choices: ["0", "1", "2", "3"], default: "3" },
    },
  },
  undefined,
  "sampled",
);

export const hasCadical = (): boolean => spawnSync("cadical", ["--version"]).status === 0;

/** The exit codes for a satisfiable and an unsatisfiable formula. At its limit it exits with 0. */
const SOLVED = [10, 20];

/** At least 1; Infinity when `cutoff` conflicts are not enough. */
function conflicts(params: Params, instance: number, seed: number, cutoff: number): number {
  const options = Object.entries({ ...params, seed: seed % 1e9 }).map(([name, value]) => `--${name}=${value}`);
  const words = ["-n", "--report=false", "--profile=0", "-c", String(Math.ceil(cutoff)), ...options];
  const { status, stdout, stderr, error } = spawnSync("cadical", words, {
    input: formulas[instance],
    encoding: "utf8",
  });
  if (status === 0) return Infinity;
  if (!SOLVED.includes(status!)) throw new Error(`cadical ${words.join(" ")} failed: ${error ?? stderr}`);
  const used = Math.max(1, Number(/^c conflicts: +(\d+)/m.exec(stdout)?.[1] ?? 0));
  return used < cutoff ? used : Infinity;
}

const penalised = (used: number): number => Math.min(used, PENALTY * CUTOFF);

/** Work is in conflicts, and the held-out cost is their PAR10. */
export const cadicalTask: Task = {
  name: "3-SAT",
  scope: {
    space,
    instances: TRAINING,
    seeds: undefined,
    deterministic: false,
    aggregate: "mean",
    runtime: { cutoff: CUTOFF, penalty: PENALTY },
  },
  objectives: 1,
  async run({ params, instance, seed, limit }, run) {
    const cutoff = Math.min(CUTOFF, limit?.cutoff ?? CUTOFF);
    const used = conflicts(params, instance, solverSeed(run, seed), cutoff);
    const isCut = used === Infinity && cutoff < CUTOFF;
    const [cost, work] = [isCut ? cutoff : penalised(used), Math.min(used, cutoff)];
    return { seen: { cost, isCut }, costs: [cost], work, seconds: work };
  },
  heldOutCost: (params) => mean(times(HELD_OUT, (index) => penalised(conflicts(params, TRAINING + index, 0, CUTOFF)))),
};
