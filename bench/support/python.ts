import { execa } from "execa";
import type { Figure } from "../figure.ts";
import { driverPath, ONE_THREAD, PYTHON } from "./peers.ts";

/** Runs one of the peers' drivers in `folder`, and gives what it printed. */
export async function python(folder: string, script: string, ...args: (string | number)[]): Promise<string> {
  const path = driverPath(script);
  return (await execa(PYTHON, [path, ...args.map(String)], { cwd: folder, env: ONE_THREAD })).stdout;
}

/** Measures if the Python has these modules, and otherwise says why not. */
export async function withModules(modules: string, measure: () => Promise<Figure[]>): Promise<Figure[]> {
  if (!(await execa(PYTHON, ["-c", `import ${modules}`], { reject: false })).failed) return measure();
  const detail = `needs a Python with ${modules}: python3, or the one in SWEEPLAB_OPTUNA_PYTHON`;
  return [{ name: "against Optuna", samples: [], unit: "×", detail }];
}
