import { writeFile } from "node:fs/promises";
import { InputError, messageOf } from "@sweeplab/core";

const SCHEMA = new URL("./sweep.schema.json", import.meta.url);

const starterAt = (path: string): string => `# yaml-language-server: $schema=${SCHEMA}
# Run it with: sweeplab run ${path}
# Add values, seeds or solvers and run it again: only the missing trials run.

objective: makespan
seeds: 10

instances:
  - generate: cloud
    tasks: [50, 100, 150, 200]
    mips: [1700, 2800, 3600, 500, 1200]
    length: { min: 1000, max: 4000 }
    count: 3
  # - file: data/*.yaml

# \`sweeplab solvers\` lists them all, and \`sweeplab solvers mqhoa\` gives one's parameters.
solvers:
  - solver: mqhoa
    params:
      lambda: [1.05, 1.1, 1.5]
      population: { min: 10, max: 30, step: 10 }
      minScale: 0.15
  - solver: pso
  - solver: min-min
`;

/** Writes a sweep file to start from. It never replaces a file. */
export async function writeStarter(path: string): Promise<void> {
  await writeFile(path, starterAt(path), { flag: "wx" }).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EEXIST" ? "it exists already; name another file" : messageOf(error);
    throw new InputError(`cannot write ${path}: ${cause}`);
  });
}
