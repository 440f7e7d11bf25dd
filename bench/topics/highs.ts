// The solver `auto` against HiGHS's MIP solver, on the makespan of independent tasks. Both stop by the wall clock.
import { type Instance, metricsOf } from "@sweeplab/scheduling";
import { execa } from "execa";
import { auto } from "../../packages/solvers/src/auto/auto.ts";
import { minMinSchedule } from "../../packages/solvers/src/min-min.ts";
import { trial } from "../../packages/solvers/src/testing/trial.ts";
import { type Figure, rounded } from "../figure.ts";
import { type BraunMatrix, braunInstance, bytesOf, gapOf } from "../support/braun.ts";
import { driverPath, HIGHS_PYTHON, ONE_THREAD } from "../support/peers.ts";
import { wallSeconds } from "../support/stopwatch.ts";

const BUDGETS = (process.env.SWEEPLAB_BENCH_SECONDS ?? "1,10").split(",").map(Number);
/** Seconds that HiGHS may overrun before it is ended. What it finds in them counts. */
const GRACE = 1;
/** Neither side was tuned on this seed's instances. */
const SEED = 90210;
const METHODS = { cold: "HiGHS", warm: "HiGHS from min-min", priced: "HiGHS on the pairs that its LP prices best" };

const SMALL = { tasks: 512, machines: 16 };
const MEDIUM = { tasks: 2048, machines: 64 };
const LARGE = { tasks: 8192, machines: 256 };
/** Each takes about 50 s, so every class in every size runs only with SWEEPLAB_LONG=1. */
const MATRICES: BraunMatrix[] = process.env.SWEEPLAB_LONG
  ? [SMALL, MEDIUM, LARGE].flatMap((size) => ["c", "i", "s"].map((kind) => ({ class: `u_${kind}_hihi`, ...size })))
  : [
      { class: "u_c_hihi", ...SMALL },
      { class: "u_i_hihi", ...SMALL },
      { class: "u_i_hihi", ...MEDIUM },
      // Of the three large classes, this is the hardest for `auto`.
      { class: "u_s_hihi", ...LARGE },
    ];

interface Outcome {
  /** Infinite without a schedule. */
  makespan: number;
  /** Absent if it had to be ended. */
  seconds?: number;
}

async function runAuto(instance: Instance, seconds: number): Promise<Outcome> {
  let makespan = Infinity;
  const used = await wallSeconds(async () => {
    // On a copy nothing is cached, so min-min and the LP come out of the budget.
    makespan = (await trial(auto, { ...instance }, { budget: { seconds } })).value;
  });
  return { makespan, seconds: used };
}

async function runHighs(instance: Instance, known: Int32Array, method: string, seconds: number): Promise<Outcome> {
  const args = [driverPath("highs_mip.py"), method, instance.machines, seconds, GRACE].map(String);
  const input = Buffer.concat([bytesOf(instance.times), bytesOf(known)]);
  const result = await execa(HIGHS_PYTHON, args, { input, env: ONE_THREAD, reject: false });
  if (result.failed && result.signal !== "SIGALRM") throw result;
  // The alarm can cut the last line short.
  const lines = result.stdout.split("\n").filter((line) => line.endsWith("}"));
  const reports = lines.map((line): { assignment?: number[]; seconds?: number } => JSON.parse(line));
  const schedules = [
    ...(method === "warm" ? [known] : []),
    ...reports.flatMap(({ assignment }) => (assignment ? [assignment] : [])),
  ];
  return {
    makespan: Math.min(...schedules.map((assignment) => metricsOf(instance, { assignment }).makespan!)),
    seconds: reports.at(-1)?.seconds,
  };
}

async function contest(name: string, instance: Instance, seconds: number): Promise<Figure> {
  const { assignment } = minMinSchedule(instance);
  const percent = (makespan: number): string => `${rounded(gapOf(makespan, instance))}%`;
  const describe = (who: string, { makespan, seconds: used }: Outcome): string => {
    const time = used === undefined ? `ended after ${seconds + GRACE} s` : `${used.toFixed(2)} s`;
    return `${who}: ${makespan === Infinity ? "no schedule" : percent(makespan)}, ${time}`;
  };
  const ours = await runAuto(instance, seconds);
  const parts = [describe("auto", ours)];
  for (const [method, who] of Object.entries(METHODS)) {
    parts.push(describe(who, await runHighs(instance, assignment, method, seconds)));
  }
  return {
    name: `auto's gap to the LP bound on ${name}, in ${seconds} s`,
    samples: [gapOf(ours.makespan, instance)],
    unit: "%",
    detail: [...parts, `min-min: ${percent(metricsOf(instance, { assignment }).makespan!)}`].join("; "),
  };
}

export default async function measure(): Promise<Figure[]> {
  if ((await execa(HIGHS_PYTHON, ["-c", "import highspy"], { reject: false })).failed) {
    const detail = "needs a Python with highspy: python3, or the one in SWEEPLAB_HIGHS_PYTHON";
    return [{ name: "auto against HiGHS", samples: [], unit: "%", detail }];
  }
  const figures: Figure[] = [];
  for (const matrix of MATRICES) {
    const { name, instance } = await braunInstance({ ...matrix, seed: SEED });
    for (const seconds of BUDGETS) figures.push(await contest(name, instance, seconds));
  }
  return figures;
}
