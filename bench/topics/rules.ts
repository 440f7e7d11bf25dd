import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { generateInstances, lowerBound } from "@sweeplab/scheduling";
import { cpuSeconds, type Figure } from "../figure.ts";

const SEEDS = [1, 2, 3];
const LARGE = { tasks: 100_000, machines: 100 };
const LONE_TRIAL = fileURLToPath(new URL("../support/lone-trial.ts", import.meta.url));

function atScale(
  solver: string,
  what: string,
  entry: object,
  limit: { seconds: number; megabytes?: number },
): Figure[] {
  const runs = SEEDS.map((seed): { seconds: number; megabytes: number } => {
    const args = [...process.execArgv, LONE_TRIAL, solver, JSON.stringify({ ...entry, seed })];
    return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
  });
  const name = `${solver} on ${what}`;
  const time = { name, samples: runs.map(({ seconds }) => seconds), unit: "CPU s", target: { atMost: limit.seconds } };
  if (limit.megabytes === undefined) return [time];
  const samples = runs.map(({ megabytes }) => megabytes);
  return [time, { name: `${name}, whole process`, samples, unit: "MB", target: { atMost: limit.megabytes } }];
}

async function boundAtScale(): Promise<Figure> {
  const samples: number[] = [];
  for (const name of ["u_c_hihi", "u_i_hihi", "u_s_hihi"]) {
    const { instance } = generateInstances({ generate: "braun", class: name, ...LARGE })[0]!;
    samples.push(await cpuSeconds(() => lowerBound(instance)));
  }
  return { name: "LP bound of a 100,000 × 100 matrix, per consistency class", samples, unit: "CPU s" };
}

export default async function measure(): Promise<Figure[]> {
  const limit = { seconds: 10, megabytes: 1000 };
  return [
    ...atScale(
      "min-min",
      "100,000 × 100 with speeds",
      { generate: "cloud", ...LARGE, mips: { min: 500, max: 5000 } },
      limit,
    ),
    ...atScale("min-min", "a 100,000 × 100 matrix", { generate: "braun", class: "u_s_hihi", ...LARGE }, limit),
    ...atScale(
      "min-min",
      "100,000 × 100 with a backlog of arrivals",
      { generate: "online", traffic: 5, ...LARGE },
      limit,
    ),
    ...atScale("heft", "a graph of 10,000 × 8", { generate: "layered", tasks: 10_000, machines: 8 }, { seconds: 2 }),
    ...atScale(
      "heft",
      "a graph of 10,000 × 100",
      { generate: "layered", tasks: 10_000, machines: 100 },
      { seconds: 2 },
    ),
    await boundAtScale(),
  ];
}
