import { execFileSync } from "node:child_process";
import { builtCli } from "../../command.ts";
import { KINDS, type Kind, type Use } from "./meter.ts";
import type { Service } from "./service.ts";

/** The names of all that the built product offers. */
export type Offered = Record<Kind, string[]>;

const NO_CASE_NEEDED = [
  // No input of theirs grows.
  ...["help", "solvers", "writeStarter", "InputError", "ServiceError", "diskFiles"],
  // What solvers are written with; the topic `growth` times solvers.
  ...[
    "defineSolver",
    "defineCustomSolver",
    "builtInSolvers",
    "solverNamed",
    "solverContract",
    "defaultOrder",
    "Random",
  ],
  // Every route's case times it.
  "serve",
];

/** From `--help`, the library's exports and the OpenAPI description. */
export async function offeredBy(library: object, { url, token }: Service): Promise<Offered> {
  const help = execFileSync(process.execPath, [builtCli(), "--help"], { encoding: "utf8" });
  const answer = await fetch(`${url}/api/openapi.json`, { headers: { Authorization: `Bearer ${token}` } });
  const { paths } = (await answer.json()) as { paths: Record<string, object> };
  return {
    command: help.match(/(?<=^ {2})[a-z][\w-]*/gm)!,
    function: Object.entries(library).flatMap(([name, value]) => (typeof value === "function" ? name : [])),
    route: Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace(/^\/api/, "")}`),
    ),
  };
}

export function withoutCase({ offered, uses }: { offered: Offered; uses: Map<string, Use[]> }): string[] {
  const all = [...uses.values()].flat();
  return KINDS.flatMap((kind) => {
    const covered = new Set([...NO_CASE_NEEDED, ...all.flatMap((use) => (use.kind === kind ? use.covers : []))]);
    return offered[kind].filter((name) => !covered.has(name)).map((name) => `${kind} ${name}`);
  });
}
