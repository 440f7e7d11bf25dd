import { join } from "node:path";
import type { Params } from "@sweeplab/core";
import { generateInstances, type Instance } from "@sweeplab/scheduling";
import { solvers } from "@sweeplab/solvers";
import { median } from "@sweeplab/stats";
import { execa } from "execa";
import { type Figure, rounded } from "../figure.ts";
import { inTemporaryFolder } from "../support/command.ts";
import { evaluationRate } from "../support/evaluation-rate.ts";
import { driverPath } from "../support/peers.ts";

const REPEATS = 3;
const POPULATION = 100;
const SIZES = [
  { tasks: 512, machines: 16, evaluations: 50_000 },
  { tasks: 4096, machines: 64, evaluations: 10_000 },
];
const CONTESTS: { name: string; params?: Params; effort: number; atLeast: number }[] = [
  { name: "ga", params: { population: POPULATION, generations: 1e6 }, effort: 1, atLeast: 2 },
  { name: "pso", params: { population: POPULATION, iterations: 1e6 }, effort: 1, atLeast: 2 },
  { name: "sa", effort: 10, atLeast: 10 },
];

/** Builds the driver against the system's pagmo, or the conda environment that PAGMO_PREFIX names. */
async function compile(program: string): Promise<boolean> {
  const prefix = process.env.PAGMO_PREFIX ?? "/usr";
  const source = driverPath("pagmo.cpp");
  const paths = [`-I${prefix}/include`, `-I${prefix}/include/eigen3`, `-L${prefix}/lib`, `-Wl,-rpath,${prefix}/lib`];
  const flags = ["-O3", "-march=native", "-std=c++17", ...paths, "-lpagmo", "-lboost_serialization", "-pthread"];
  return !(await execa("g++", [source, "-o", program, ...flags], { reject: false })).failed;
}

async function contest(
  program: string,
  instance: Instance,
  work: number,
  entry: (typeof CONTESTS)[number],
): Promise<Figure> {
  const { name, params, effort, atLeast } = entry;
  const solver = solvers.find((candidate) => candidate.name === name)!;
  const evaluations = work * effort;
  const words = [name, instance.machines, params?.population ?? 1, evaluations].map(String);
  const { buffer, byteOffset, byteLength } = instance.times;
  const ours: number[] = [];
  const theirs: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const { stdout } = await execa(program, words, { input: new Uint8Array(buffer, byteOffset, byteLength) });
    const [count, seconds] = stdout.split(" ").map(Number);
    theirs.push(count! / seconds!);
    ours.push(await evaluationRate(solver, instance, { params, budget: { evaluations } }, 0.5));
  }
  return {
    name: `${name} against pagmo's, ${instance.tasks} × ${instance.machines}`,
    samples: ours.map((rate, repeat) => rate / theirs[repeat]!),
    unit: "×",
    target: { atLeast },
    detail: `${rounded(median(ours))} and ${rounded(median(theirs))} evaluations per CPU-second`,
  };
}

async function measure(folder: string): Promise<Figure[]> {
  const program = join(folder, "pagmo");
  if (!(await compile(program))) {
    const detail = "needs g++ and Debian's libpagmo-dev, or conda-forge's pagmo-devel at PAGMO_PREFIX";
    return [{ name: "ga, pso and sa against pagmo", samples: [], unit: "×", detail }];
  }
  const figures: Figure[] = [];
  for (const { tasks, machines, evaluations } of SIZES) {
    const { instance } = generateInstances({ generate: "braun", class: "u_i_hihi", tasks, machines })[0]!;
    for (const entry of CONTESTS) figures.push(await contest(program, instance, evaluations, entry));
  }
  return figures;
}

export default (): Promise<Figure[]> => inTemporaryFolder(measure);
