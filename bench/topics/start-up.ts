import { execFileSync } from "node:child_process";
import { median } from "@sweeplab/stats";
import { type Figure, rounded } from "../figure.ts";
import { builtCli } from "../support/command.ts";
import { wallSeconds } from "../support/stopwatch.ts";

export default async function measure(): Promise<Figure[]> {
  const cli = builtCli();
  const milliseconds = async (...args: string[]): Promise<number> =>
    1000 * (await wallSeconds(() => execFileSync(process.execPath, args)));
  const bare: number[] = [];
  const help: number[] = [];
  for (let repeat = 0; repeat < 30; repeat++) {
    bare.push(await milliseconds("-e", "0"));
    help.push(await milliseconds(cli, "--help"));
  }
  const samples = help.map((time, repeat) => time / bare[repeat]!);
  const detail = `${rounded(median(help))} and ${rounded(median(bare))} ms`;
  return [{ name: "sweeplab --help against node -e 0", samples, unit: "×", target: { atMost: 3 }, detail }];
}
