import { Random, type RunningTrial, type TrialSetting } from "@sweeplab/core";
import { createScratch, removeTree } from "@sweeplab/processes";
import { expect, it, onTestFinished } from "vitest";
import { custom } from "../custom/problem.ts";
import { WorkingFolder } from "../working-folder.ts";
import { loadPython } from "./load.ts";
import type { PythonStart } from "./protocol.ts";

const CODE = `def objective(trial):
    try:
        for step in range(trial.first_step, trial.steps + 1):
            try:
                trial.report(step)
            except Exception:
                pass
    finally:
        trial.report({"saved": step}, step)
        trial.report({"cleaned": step}, step)
`;

it("stops at the very step, past `except Exception`, cleans up, and serves the next trial", async () => {
  const scratch = createScratch();
  const start: PythonStart = { module: "a", function: "objective", file: "a.py", roots: ["."], interpreter: "python3" };
  const solver = loadPython(
    { name: "python", version: "1", code: { blobs: [], settings: { start } } },
    { problem: custom, scratch, workingFolder: new WorkingFolder(scratch, new Map([["a.py", Buffer.from(CODE)]])) },
  );
  onTestFinished(() => {
    solver.close?.();
    removeTree(scratch);
  });
  async function reportsOf(firstStep: number, lastStep: number): Promise<unknown[]> {
    const reports: unknown[] = [];
    const running: Partial<RunningTrial> = {
      firstStep,
      steps: 5,
      lastMetrics: {},
      waitsAt: (step) => step === 2 || step >= lastStep,
      report: (metrics, step) => reports.push(metrics) > 0 && step! < lastStep,
    };
    const setting = { params: {}, instance: "a", seed: 1, budget: {}, random: new Random("a", 1), running };
    await solver.warmUp?.();
    await solver.solve(setting as TrialSetting<unknown>);
    return reports;
  }
  expect(await reportsOf(1, 3)).toEqual([1, 2, 3, { saved: 3 }, { cleaned: 3 }]);
  expect(await reportsOf(4, Infinity)).toEqual([4, 5, { saved: 5 }, { cleaned: 5 }]);
});
