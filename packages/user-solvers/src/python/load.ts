import { type LoadedSolver, type RunningTrial, type SolverRef, spellNumerals, type TrialSetting } from "@sweeplab/core";
import { handOver } from "../instance-files.ts";
import { type Loading, loadedSolver } from "../loading.ts";
import { Interpreter, type Listener } from "./interpreter.ts";
import { interpreterOf, locateInterpreter } from "./locate.ts";
import type { PythonStart, Request } from "./protocol.ts";

export function loadPython(ref: SolverRef, loading: Loading): LoadedSolver {
  const { problem, workingFolder, scratch } = loading;
  const start = ref.code!.settings.start as PythonStart;
  const program = locateInterpreter(interpreterOf(ref)!);
  let python: Interpreter | undefined;

  return loadedSolver({
    deterministic: start.deterministic ?? false,
    warmUp() {
      if (python && !python.hasEnded) return undefined;
      workingFolder.restore();
      python = new Interpreter(program, start, workingFolder);
      // The import may download or unpack files that trials read. If it fails, `solve` says so.
      return python.imported.then(() => workingFolder.keepAdditions()).catch(() => {});
    },
    async solve({ params, instance, seed, budget, cutoff, running }: TrialSetting<unknown>) {
      await python!.imported;
      workingFolder.restore();
      const { firstStep, steps = null } = running!;
      const given = handOver(problem, instance, scratch);
      const waitAt = nextWait(running!, firstStep - 1);
      const request: Request = [params, given, seed, budget, cutoff ?? null, firstStep, steps, waitAt];
      const answer = await python!.run(request, listenerFor(running!));
      if (answer === null && !running!.lastMetrics) {
        throw new Error(`${start.function} returned None; return a number, or a dict of metrics`);
      }
      return problem.receive ? problem.receive(answer) : answer;
    },
    call({ params, instance, seed }) {
      const given = { params, instance: handOver(problem, instance, scratch), seed };
      return `${start.module}:${start.function}(${spellNumerals(JSON.stringify(given))})`;
    },
    close() {
      python?.close();
      workingFolder.close();
    },
  });
}

function listenerFor(running: RunningTrial): Listener {
  return (message) => {
    if (message[0] === "folder") return running.folder;
    const [kind, metrics, step] = message;
    const goesOn = running.report(metrics, step);
    if (kind === "step") return undefined;
    return goesOn ? nextWait(running, step) : null;
  };
}

/** The first step, from this one on, whose report Python has to wait for. It sends the others and carries on. */
function nextWait(running: RunningTrial, from: number): number {
  for (let step = from; step <= (running.steps ?? from); step++) if (running.waitsAt(step)) return step;
  return Number.MAX_SAFE_INTEGER;
}
