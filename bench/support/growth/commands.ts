import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Figure } from "../../figure.ts";
import { builtCli, inTemporaryFolder } from "../command.ts";
import { writeSweep } from "../sweeps.ts";
import { worstOf } from "./growth.ts";

const TRIALS = 4000;

/** Preloaded into a command, to learn what its own process used. */
const REPORT_USE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

interface Use {
  seconds: number;
  megabytes: number;
}

const sweepOf = (configurations: number, instances: number, seeds: number): object => ({
  seeds,
  budget: { evaluations: 5 },
  instances: [{ generate: "cloud", tasks: 10, count: instances }],
  solvers: [
    { solver: "sa", params: { steps: { min: 5, max: 4 + configurations / 2, step: 1 } } },
    { solver: "random", params: { samples: { min: 5, max: 4 + configurations / 2, step: 1 } } },
  ],
});

/** A sweep can grow in three directions. */
const SHAPES: Record<string, (trials: number) => object> = {
  seeds: (trials) => sweepOf(20, 10, trials / 200),
  instances: (trials) => sweepOf(10, trials / 20, 2),
  configurations: (trials) => sweepOf(trials / 10, 5, 2),
};

const PLANNING_AND_REPORTING = [
  "run sweep.json --dry-run",
  "run sweep.json --json",
  "run sweep.json",
  "report sweep --format html",
];

/** These read row by row, or share their findings with the above, so one direction is enough. */
const OTHERS = [
  "status",
  ...["table", "csv", "json"].map((format) => `query SELECT*FROM(results) --format ${format}`),
  ...["summary", "ranking"].map((view) => `query SELECT*FROM(${view})`),
  ...["text", "markdown", "latex", "json"].map((format) => `report sweep --format ${format}`),
  ...["", " --traces", " --loads", " --format sqlite --out copy.db"].map((flags) => `export sweep${flags}`),
  "compare results.csv",
  "replay 1",
  ...["text", "json", "svg"].map((format) => `solve tasks.txt --mips 1,2,3 --solver min-min --format ${format}`),
];

function useOf(cwd: string, ...args: string[]): Use {
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_USE, ...args], {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${stderr}`);
  const use = JSON.parse(stderr.trim().split("\n").at(-1)!) as NodeJS.ResourceUsage;
  return { seconds: (use.userCPUTime + use.systemCPUTime) / 1e6, megabytes: use.maxRSS / 1024 };
}

function usesOf(shape: string, trials: number): Promise<Map<string, Use>> {
  return inTemporaryFolder(async (folder) => {
    writeSweep(folder, SHAPES[shape]!(trials));
    writeFileSync(join(folder, "tasks.txt"), Array.from({ length: trials }, (_, task) => 1 + (task % 997)).join("\n"));
    const scores = Array.from(
      { length: trials / 4 },
      (_, row) => `i${row},${[3, 5, 7, 11].map((step) => 1 + ((row * step) % 97))}`,
    );
    writeFileSync(join(folder, "results.csv"), `instance,a,b,c,d\n${scores.join("\n")}`);
    const isFirst = shape === "seeds";
    const lines = [...PLANNING_AND_REPORTING, ...(isFirst ? OTHERS : [])];
    const uses = new Map(lines.map((line) => [line, useOf(folder, builtCli(), ...line.split(" "))]));
    const library = new URL("index.js", pathToFileURL(builtCli()));
    const script = `import("${library}").then(({ query }) => query("SELECT * FROM results"))`;
    return isFirst ? uses.set("the library's query", useOf(folder, "-e", script)) : uses;
  });
}

/** The CPU time and peak memory of each command's own process, start-up included. */
export async function commandGrowth(): Promise<Figure[]> {
  const cases: { name: string; usual: Use; large: Use }[] = [];
  for (const shape of Object.keys(SHAPES)) {
    const [usual, large] = [await usesOf(shape, TRIALS), await usesOf(shape, 10 * TRIALS)];
    for (const [line, use] of usual)
      cases.push({ name: `${line} (more ${shape})`, usual: use, large: large.get(line)! });
  }
  const figures = (key: keyof Use, word: string, unit: string): Figure[] =>
    worstOf(
      `commands' ${word} from ${TRIALS} trials`,
      cases.map(({ name, usual, large }) => ({ name, usual: usual[key], large: large[key] })),
      unit,
    );
  return [...figures("seconds", "time", "s"), ...figures("megabytes", "memory", "MB")];
}
