import type { Instance } from "@sweeplab/scheduling";
import { execa } from "execa";
import { bytesOf } from "./braun.ts";
import { driverPath } from "./peers.ts";

export interface TimedRun {
  evaluations: number;
  /** Of CPU time. */
  seconds: number;
  makespan: number;
}

/** Builds the driver against the system's pagmo, or the conda environment that PAGMO_PREFIX names. */
export async function compilePagmo(program: string): Promise<boolean> {
  const prefix = process.env.PAGMO_PREFIX ?? "/usr";
  const source = driverPath("pagmo.cpp");
  const paths = [`-I${prefix}/include`, `-I${prefix}/include/eigen3`, `-L${prefix}/lib`, `-Wl,-rpath,${prefix}/lib`];
  const flags = ["-O3", "-march=native", "-std=c++17", ...paths, "-lpagmo", "-lboost_serialization", "-pthread"];
  return !(await execa("g++", [source, "-o", program, ...flags], { reject: false })).failed;
}

/** `algorithm` is a name and its settings, as the head of `peers/pagmo.cpp` lists them. */
export async function runPagmo(
  program: string,
  algorithm: string,
  instance: Instance,
  { seconds, seed }: { seconds: number; seed: number },
): Promise<TimedRun> {
  const words = [instance.machines, seconds, seed, ...algorithm.split(" ")].map(String);
  const { stdout } = await execa(program, words, { input: bytesOf(instance.times) });
  const [evaluations, used, makespan] = stdout.split(" ").map(Number) as [number, number, number];
  return { evaluations, seconds: used, makespan };
}
