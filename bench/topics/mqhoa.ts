import type { Params } from "@sweeplab/core";
import { median } from "@sweeplab/stats";
import { mqhoa } from "../../packages/solvers/src/mqhoa.ts";
import { mqhoaPaperInstance } from "../../packages/solvers/src/testing/paper-instance.ts";
import { plainMqhoa } from "../../packages/solvers/src/testing/plain-mqhoa.ts";
import { type Figure, rounded } from "../figure.ts";
import { evaluationRate } from "../support/evaluation-rate.ts";

const REPEATS = 5;
const SECONDS = 0.4;

async function againstPlain(setting: string, params: Params): Promise<Figure> {
  const instance = mqhoaPaperInstance(500);
  const fast: number[] = [];
  const plain: number[] = [];
  // The first round warms up the compiler, as the first trials of a long-lived solver process do.
  for (let round = 0; round <= REPEATS; round++) {
    fast.push(await evaluationRate(mqhoa, instance, { params }, SECONDS));
    plain.push(await evaluationRate(plainMqhoa, instance, { params }, SECONDS));
  }
  return {
    name: `mqhoa against a Box–Muller draw per gene, 500 × 5, ${setting}`,
    samples: fast.map((rate, round) => rate / plain[round]!).slice(1),
    unit: "×",
    target: { atLeast: 15 },
    detail: `${rounded(median(fast))} and ${rounded(median(plain))} evaluations per CPU-second`,
  };
}

export default async (): Promise<Figure[]> => [
  await againstPlain("the paper's settings", {}),
  await againstPlain("λ 1.02, minScale 0.15", { lambda: 1.02, minScale: 0.15 }),
];
