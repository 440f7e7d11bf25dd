import { clamp, InputError, MAX_SEARCH_TRIALS, type Objective, type Plan, type WrittenSweep } from "@sweeplab/core";

/** For the strategies that do not fill every slot by default. */
const DEFAULT_PARALLEL = 16;

/** What a search starts by assuming, when nothing says how long its trials take. */
const GUESSED_TRIALS = 200;

/** Reads a sweep file's `search:`. The errors' paths lie within it. */
export function searchOf(written: WrittenSweep["search"], { runtime }: Objective): Plan["search"] {
  if (written === "grid" || written.strategy === "grid") return { strategy: "grid" };
  const { trials, spend, spendOn } = written;
  const parallel = written.parallel ?? (written.strategy === "auto" ? "auto" : DEFAULT_PARALLEL);
  if (spendOn !== undefined && (runtime || spend === undefined)) {
    throw new InputError("it goes with spend, when the objective is no run time; leave it out", ["spendOn"]);
  }
  if (spend === undefined) {
    if (trials !== undefined) return { ...written, trials, parallel };
    throw new InputError(`missing; say how many, as in trials: 100${runtime ? ", or give spend" : ""}`, ["trials"]);
  }
  if (trials !== undefined) throw new InputError("it stands in place of trials; give only one of them", ["spend"]);
  if (!runtime && spendOn === undefined) {
    const advice = "use objective: { runtime: cpu, cutoff: 60 }, or name the metric that counts, as in spendOn: time";
    throw new InputError(`it counts run time, and the objective is none; ${advice}`, ["spend"]);
  }
  if (runtime && spend < 2 * runtime.cutoff) {
    const advice = `give at least ${2 * runtime.cutoff}, and better a hundred times the cutoff`;
    throw new InputError(`received ${spend}, which two trials could exceed; ${advice}`, ["spend"]);
  }
  // A trial is guessed to take half the cutoff.
  const guess = runtime ? clamp(Math.floor((2 * spend) / runtime.cutoff), 1, MAX_SEARCH_TRIALS) : GUESSED_TRIALS;
  return { ...written, trials: guess, parallel };
}
