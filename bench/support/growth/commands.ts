import { spawnSync } from "node:child_process";
import { builtCli } from "../command.ts";
import { AXES, isScheduling, ROW_AXES, TABLE_FILES, type Use, type Uses } from "./workload.ts";

/** Preloaded into a command, to learn what its own process used. */
const REPORT_USE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

/** The first ones fill the database that everything else reads. */
const LINES = [
  ...AXES.flatMap((axis) => [`run ${axis}.json`, `report ${axis} --format html`]),
  ...ROW_AXES.flatMap((axis) => [
    `run ${axis}.json --dry-run`,
    `run ${axis}.json --json`,
    ...["table", "csv", "json"].map((format) => `query SELECT*FROM(results)WHERE(sweep='${axis}') --format ${format}`),
    ...["text", "markdown", "latex", "json"].map((format) => `report ${axis} --format ${format}`),
    ...["", " --traces", ` --format sqlite --out ${axis}.db`].map((flags) => `export ${axis}${flags}`),
    ...(isScheduling(axis) ? [`export ${axis} --loads`, `report ${axis} --by tasks --pareto makespan,imbalance`] : []),
  ]),
  "confirm instances",
  "confirm solvers",
  "status",
  ...TABLE_FILES.map((file) => `compare ${file} --format html`),
  "replay 1",
  ...["text", "json", "svg"].map((format) => `solve tasks.txt --mips 1,2,3 --solver min-min --format ${format}`),
];

function useOf(cwd: string, line: string): Use {
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_USE, builtCli(), ...line.split(" ")], {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(`${line} failed: ${stderr}`);
  const use = JSON.parse(stderr.trim().split("\n").at(-1)!) as NodeJS.ResourceUsage;
  return { seconds: (use.userCPUTime + use.systemCPUTime) / 1e6, megabytes: use.maxRSS / 1024 };
}

/** The CPU time and peak memory of each command's own process, start-up included. */
export const commandUses = (folder: string): Uses => new Map(LINES.map((line) => [line, useOf(folder, line)]));
