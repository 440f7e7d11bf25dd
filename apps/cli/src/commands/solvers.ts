import { describeValues, type NoEffect, type Parameter, type Solver } from "@sweeplab/core";
import { builtInSolvers, solverNamed } from "@sweeplab/library/built-in";
import { textTable, wrapped } from "@sweeplab/reporter/text";
import { print } from "../terminal/tell.ts";

const table = (titles: string[], rows: string[][]): string =>
  textTable(
    titles.map((title) => ({ title })),
    rows,
  );

export default async function solvers(name: string | undefined): Promise<void> {
  if (name !== undefined) return print(describeSolver(solverNamed(name)));
  const rows = builtInSolvers().map((solver) => [solver.name, solver.description]);
  print(`${table(["solver", "what it does"], rows)}\n\nFor one's parameters: sweeplab solvers NAME`);
}

function describeSolver({
  name,
  aliases = [],
  version,
  description,
  details = [],
  parameters,
  deterministic,
  noEffect = [],
}: Solver): string {
  const facts = [
    `version ${version}`,
    deterministic ? "deterministic" : "stochastic",
    ...aliases.map((alias) => `also ${alias}`),
  ];
  const rows = Object.entries(parameters).map(([key, parameter]) => {
    return [key, String(parameter.default), describeValues(parameter), tuningRange(parameter), parameter.description];
  });
  return [
    wrapped(`${name} (${facts.join(", ")}): ${description}`),
    ...details.map((paragraph) => wrapped(paragraph)),
    rows.length > 0
      ? table(["parameter", "default", "values", "params: tune", "meaning"], rows)
      : "It has no parameters.",
    ...(noEffect.length > 0 ? [noEffect.map(describeNoEffect).join("\n")] : []),
  ].join("\n\n");
}

const describeNoEffect = ({ parameters, when }: NoEffect<unknown>): string =>
  wrapped(`No effect when ${when}: ${parameters?.join(", ") ?? "every parameter"}.`);

function tuningRange({ tune }: Parameter): string {
  if (typeof tune !== "object") return tune ? "all" : "";
  return `${tune.min} to ${tune.max}${tune.log ? ", log" : ""}`;
}
