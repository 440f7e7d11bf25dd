import { fileURLToPath } from "node:url";
import { type Catalog, InputError, type Problem, ServiceError, type Solver, versionTag } from "@sweeplab/core";
import { scheduling } from "@sweeplab/scheduling";
import { custom, loadUserSolver, prepareUserSolver, userEntryOf } from "@sweeplab/user-solvers";
import { builtInSolvers, solverNamed } from "./built-in.ts";
import { SURVEYOR } from "./reuse/surroundings/surveyor-name.ts";
import * as api from "./solver-api.ts";

/** The build puts every entry point in one folder. */
const INSPECTOR_SCRIPT = fileURLToPath(new URL("./module-inspector.js", import.meta.url));

const builtIn = (problem: Problem): readonly Solver[] => (problem === scheduling ? builtInSolvers() : []);

/** The one place that tells the coordinator and the workers which problems and solvers exist. */
export const catalog: Catalog = {
  problems: [scheduling, custom],
  builtIn,

  async prepare(entry, context) {
    const own = userEntryOf(entry, context.files);
    if (own) return prepareUserSolver(own, context, INSPECTOR_SCRIPT);
    if (context.problem !== scheduling) {
      const advice = "give a name: with python:, module: or command:";
      throw new InputError(`problem: ${context.problem.name} has no built-in solvers; ${advice}`, ["solver"]);
    }
    const {
      name,
      version,
      parameters,
      deterministic,
      refuses,
      noEffect,
      ignoresObjective = deterministic,
    } = solverNamed(entry.solver!);
    const ref = { name, version: String(version) };
    const traits = { parameters, deterministic, ignoresObjective, refuses, noEffect };
    return { name: entry.name ?? entry.solver!, ref, ...traits, blobs: new Map() };
  },

  async load(ref, problem, host) {
    if (!ref.code) return builtInOf(ref, problem);
    const checks = () => import("./reuse/in-solver-process.ts");
    const watchInputs = ref.code.watch && (await (await checks()).loadWatch(ref.code.watch, host.blobs));
    const solver =
      ref.name === SURVEYOR
        ? await (await checks()).loadSurveyor(ref.version, host.blobs)
        : await loadUserSolver(ref, problem, { ...host, api });
    return watchInputs ? { ...solver, watchInputs } : solver;
  },
};

export function builtInOf(ref: { name: string; version: string }, problem: Problem): Solver {
  const solver = builtIn(problem).find((known) => versionTag(known) === versionTag(ref));
  if (!solver) throw new ServiceError(`it does not have the solver ${versionTag(ref)}`);
  return solver;
}

export function problemNamed(name: string): Problem {
  return catalog.problems.find((problem) => problem.name === name)!;
}
