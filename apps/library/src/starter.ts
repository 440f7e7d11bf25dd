import { writeFile } from "node:fs/promises";
import { InputError, messageOf } from "@sweeplab/core";

const SCHEMA = new URL("./sweep.schema.json", import.meta.url);

export const headingOf = (path: string): string =>
  `# yaml-language-server: $schema=${SCHEMA}\n# Run it with: sweeplab run ${path}`;

const starterAt = (path: string): string => `${headingOf(path)}
# Add values, seeds or solvers and run it again: only the missing trials run.

objective: makespan
seeds: 1

# Equal cost, or whoever evaluates most would win. Each budget gets its own verdict.
budget: { evaluations: [20, 80], per: task, restart: true }

instances:
  - generate: cloud
    tasks: [25, 50, 100]
    mips: [1700, 2800, 3600, 500, 1200]
    length: { min: 1000, max: 4000 }
    shuffle: true
    count: 10
  # - file: data/*.yaml

# \`sweeplab solvers\` lists them all, and \`sweeplab solvers mqhoa\` gives one's parameters.
solvers:
  - solver: mqhoa
    params:
      lambda: [1.02, 1.1, 1.5]
      population: [4, 8, 16, 32]
      minScale: 0.15
  - solver: pso
  - solver: min-min

# Each size's best settings run again on fresh seeds, and the report starts with them.
confirm: { by: tasks, seeds: 2 }
`;

/** Writes a sweep file to start from. It never replaces a file. */
export const writeStarter = (path: string): Promise<void> => writeNewFile(path, starterAt(path));

export async function writeNewFile(path: string, text: string): Promise<void> {
  await writeFile(path, text, { flag: "wx" }).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EEXIST" ? "it exists already; name another file" : messageOf(error);
    throw new InputError(`cannot write ${path}: ${cause}`);
  });
}
