import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Figure } from "../figure.ts";

export const LARGE = { tasks: 100_000, machines: 100 };
const LONE_TRIAL = fileURLToPath(new URL("./lone-trial.ts", import.meta.url));

/** A solver's time and memory on a generator entry, in a fresh process per seed. */
export function atScale(
  solver: string,
  what: string,
  entry: object,
  limit: { seconds: number; megabytes?: number },
  seeds: number[] = [1, 2, 3],
): Figure[] {
  const runs = seeds.map((seed): { seconds: number; megabytes: number } => {
    const args = [...process.execArgv, LONE_TRIAL, solver, JSON.stringify({ ...entry, seed })];
    return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
  });
  const name = `${solver} on ${what}`;
  const time = { name, samples: runs.map(({ seconds }) => seconds), unit: "CPU s", target: { atMost: limit.seconds } };
  if (limit.megabytes === undefined) return [time];
  const samples = runs.map(({ megabytes }) => megabytes);
  return [time, { name: `${name}, whole process`, samples, unit: "MB", target: { atMost: limit.megabytes } }];
}
