// The paths that a sweep file names for one of its own solvers, other than the files that travel with it.
import { type ParameterValue, type PlanEntry, paramsToJson, textOf } from "@sweeplab/core";
import { placeholdersIn, type SolverCall } from "@sweeplab/user-solvers";
import { isHostsProgram, pathOf, piecesOf } from "../files/paths-in-text.ts";
import { describesHost } from "../surroundings/variables.ts";

export interface NamedPath {
  /** Absolute or from `~`. A `*` stands for a placeholder or a shell's wildcard. */
  path: string;
  /** When only some configurations are given it: their key in the solver's `inputs`. */
  member?: string;
  /** When only one instance's trials are given it: that instance's name. */
  instance?: string;
  /** For `data:`, the path as it is written there. Each host may have it in a place of its own. */
  data?: string;
  /** What its place in the command suggests, as after `--out`. An "output" still counts as an input until it changes during a run. */
  role?: "program" | "output";
}

type Owner = Pick<NamedPath, "member" | "instance">;

const OUTPUT_OPTION =
  /(>|\btee( -a)?|(^|\s)(-o|--?(out(put)?s?|logs?|save|results?)([-_]?(dir|file|path|folder|to|model))?))[\s="']*$/i;

/** `instances` are those that reach the solver as names. */
export function namedPathsOf(entry: PlanEntry, call: SolverCall, instances: readonly string[]): NamedPath[] {
  const found = new Map<string, NamedPath>();
  const add = (text: string, owner: Owner, role: NamedPath["role"]): void => {
    const path = pathOf(text, call.folder);
    if (path === undefined || isHostsProgram(path)) return;
    const key = JSON.stringify([path, owner]);
    found.set(key, { path, ...owner, role: found.get(key)?.role ?? role });
  };
  const roleAfter = (before: string): NamedPath["role"] => (OUTPUT_OPTION.test(before) ? "output" : undefined);
  const addAllIn = (word: string, owner: Owner, context = ""): void => {
    for (const { text, before } of piecesOf(word)) add(text, owner, roleAfter(`${context} ${before}`));
  };

  const choices = new Map(
    entry.space.dimensions.flatMap((one) => (one.type === "choice" ? [[one.name, one.choices]] : [])),
  );
  for (const [index, word] of call.words.entries()) {
    if (index === 0 && !word.includes("/")) continue;
    for (const { text, before } of piecesOf(word)) {
      const role = index === 0 ? "program" : roleAfter(`${call.words[index - 1]} ${before}`);
      for (const [filled, owner] of fillings(text, choices, instances)) add(filled, owner, role);
    }
  }
  for (const [name, values] of choices) {
    for (const value of values) {
      addAllIn(textOf(value), { member: memberOf(name, value) }, `--${name}`);
    }
  }
  for (const [name, value] of Object.entries(entry.solver.code?.env ?? {})) {
    if (name !== "PATH" && !describesHost(name)) addAllIn(value, {}, `--${name}`);
  }
  for (const instance of instances) {
    for (const word of call.instances?.get(instance) ?? [instance]) addAllIn(word, { instance });
  }
  if (call.folder !== undefined) for (const path of call.filesInPlace) add(path, {}, undefined);
  return [...found.values()];
}

const memberOf = (name: string, value: ParameterValue): string => paramsToJson({ [name]: value }).slice(1, -1);

/** Fills the instance, or else the first parameter with choices, so that an edit reruns only the trials that it concerns. */
function fillings(
  text: string,
  choices: ReadonlyMap<string, ParameterValue[]>,
  instances: readonly string[],
): [string, Owner][] {
  const names = placeholdersIn(text);
  const fill = (chosen?: string, value?: ParameterValue): string =>
    names.reduce(
      (filled, name) => filled.replaceAll(`{${name}}`, () => (name === chosen ? textOf(value!) : "*")),
      text,
    );
  if (names.includes("instance")) return instances.map((instance) => [fill("instance", instance), { instance }]);
  const chosen = names.find((name) => choices.has(name));
  if (chosen === undefined) return [[fill(), {}]];
  return choices.get(chosen)!.map((value) => [fill(chosen, value), { member: memberOf(chosen, value) }]);
}
