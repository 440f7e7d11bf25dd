import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Figure } from "../figure.ts";
import { inTemporaryFolder } from "../support/command.ts";
import { againstOptuna, fastestDurable, optunaRate, ownRate, ratio } from "../support/optuna.ts";
import { freeFunctionSweep } from "../support/sweeps.ts";

const REPEATS = 3;

/** The same function as in optuna_storage.py. */
const freeFunction = (steps: number): string => `def free(trial):
    value = sum(trial.params[name] ** 2 for name in "abcde")
    for step in range(1, ${steps} + 1):
        trial.report(value + 1 / step)
    return value
`;

/** Five parameters of `points` values each make about ten seconds of trials. */
const WORK = [
  { name: "a trivial Python function", steps: 0, points: 11 },
  { name: "the same, reporting 100 steps", steps: 100, points: 6 },
];

function pythonRate(steps: number, points: number, flags: string[]): Promise<number> {
  return inTemporaryFolder((folder) => {
    writeFileSync(join(folder, "free.py"), freeFunction(steps));
    return ownRate(folder, freeFunctionSweep(points, { python: "free:free", steps: steps || undefined }), flags);
  });
}

async function compare(url: string, syncedUrl: string): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const { name, steps, points } of WORK) {
    const { kind, processes } = await fastestDurable(syncedUrl, steps);
    const [theirs, embedded, overRedis]: [number[], number[], number[]] = [[], [], []];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      theirs.push(await optunaRate(kind, processes, syncedUrl, steps));
      embedded.push(await pythonRate(steps, points, []));
      overRedis.push(await pythonRate(steps, points, ["--redis", url]));
    }
    const against = `against Optuna's ${kind} × ${processes}`;
    figures.push(ratio(`${name}, embedded, ${against}`, embedded, theirs, 20));
    figures.push(ratio(`${name}, over Redis, ${against}`, overRedis, theirs, 20));
  }
  return figures;
}

export default (): Promise<Figure[]> => againstOptuna(compare);
