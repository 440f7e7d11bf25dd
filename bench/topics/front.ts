import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Figure } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { wallSeconds } from "../support/stopwatch.ts";

/** Points scattered through a thick shell of a sphere. With three objectives, over a thousand are on the front. */
const SHELL = `export default ({ params: { x, y } }) => {
  const radius = 1 + (Math.abs(Math.sin(x * 12.9898 + y * 78.233) * 43758.5453) % 1);
  const [up, round] = [(x / 400) * (Math.PI / 2), (y / 250) * (Math.PI / 2)];
  const across = radius * Math.cos(up);
  return { a: across * Math.cos(round), b: radius * Math.sin(up), c: across * Math.sin(round) };
};`;

const PARAMS = { x: { min: 0, max: 399, step: 1 }, y: { min: 0, max: 249, step: 1 } };

/** The whole command, from start to exit. */
export default async function front(): Promise<Figure[]> {
  return [await measure(["a", "b"]), await measure(["a", "b", "c"])];
}

function measure(objective: string[]): Promise<Figure> {
  return inTemporaryFolder(async (cwd) => {
    const sweeplab = (...args: string[]): unknown =>
      execFileSync(process.execPath, [builtCli(), ...args, "--db", "sweeplab.db"], { cwd, stdio: "pipe" });
    const solvers = [{ name: "shell", module: "./shell.mjs", params: PARAMS }];
    writeFileSync(join(cwd, "shell.mjs"), SHELL);
    writeFileSync(join(cwd, "sweep.json"), JSON.stringify({ problem: "custom", objective, seeds: 1, solvers }));
    sweeplab("run", "sweep.json", "--json");
    const seconds = await wallSeconds(() => sweeplab("query", "SELECT * FROM front"));
    const name = `the front view of 100,000 configurations, ${objective.length} objectives`;
    return { name, samples: [seconds], unit: "s", target: { atMost: 10 } };
  });
}
