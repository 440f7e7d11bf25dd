// Puts the same questions about a project to sweeplab and to irace.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSpace, InputError, Random, SpaceRules, valueAt } from "@sweeplab/core";
import { onTestFinished } from "vitest";
import { readLines } from "../lines.ts";
import { readParameters } from "../parameters.ts";
import { readProject } from "../project.ts";
import { commandOf, readAnswer } from "../runner.ts";
import { translateScenario } from "../sweep.ts";
import { switchesOf } from "../switches.ts";

export type ProjectFiles = Record<string, string>;

export const hasIrace = spawnSync("Rscript", ["-e", 'stopifnot(packageVersion("irace") >= "4.4")']).status === 0;

const ENVIRONMENT = { ...process.env, HOME: "/home/ada", DATA: "/data" };

/** Enough to meet every configuration of a small space. */
const DRAWS = 2000;

/** Prints its words, except the configuration's id and the seed, which are arbitrary. */
const RUNNER = '#!/bin/sh\nid=$2; shift 3; printf "%s" "$id"; printf "|%s" "$@"; echo';

/** A folder that goes when the test ends. */
export function writeProject(files: ProjectFiles): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "sweeplab-irace-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries({ "target-runner": RUNNER, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), `${text}\n`, { mode: 0o755 });
  }
  return folder;
}

const QUESTIONS = {
  /** The switches of every configuration that the parameter file allows. */
  async configurations(folder: string): Promise<string[]> {
    const written = readParameters("parameters.txt", await readLines(join(folder, "parameters.txt")), []);
    const [rules, random] = [new SpaceRules(buildSpace(written, undefined, "sampled")), Random.of("draws")];
    const drawn = Array.from({ length: DRAWS }, () => rules.assemble((one) => valueAt(one, random.float())));
    return drawn.flatMap((params) => (params ? switchesOf(written.switches, params).replace(/ +/g, " ").trim() : []));
  },

  /** What the runner gets for each starting configuration on each instance. */
  async calls(folder: string): Promise<string[]> {
    await translateScenario(join(folder, "scenario.txt"));
    const { space, runner } = await readProject(join(folder, "scenario.txt"));
    const built = buildSpace(space, undefined, "sampled");
    return (built.starts ?? [new SpaceRules(built).assemble((one) => one.default)!]).flatMap((params) =>
      runner.instances.map((instance) => {
        const [program, ...words] = commandOf(runner, instance, { params, seed: 1 });
        return execFileSync(program!, words, { cwd: runner.folder, env: ENVIRONMENT, encoding: "utf8" }).trimEnd();
      }),
    );
  },

  /** The cost and time that are read from the runner's output. */
  async costs(folder: string): Promise<string[]> {
    const answer = readAnswer(execFileSync("sh", ["-c", "./target-runner 2>&1"], { cwd: folder, encoding: "utf8" }));
    return [answer ? `${answer.cost} ${answer.time ?? ""}`.trim() : "refused"];
  },
};

export type Question = keyof typeof QUESTIONS;

const tidy = (lines: readonly string[], folder: string): string[] =>
  [...new Set(lines.map((line) => line.replaceAll(folder, ".")))].sort();

/** Sorted, distinct lines, or else the message with which the project is refused. */
export async function askSweeplab(question: Question, files: ProjectFiles): Promise<string[] | string> {
  const folder = writeProject(files);
  try {
    return tidy(await QUESTIONS[question](folder), folder);
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** One R session answers for all the projects. A refusal is the one line "refused". */
export function askIrace(question: Question, projects: readonly ProjectFiles[]): string[][] {
  const folders = projects.map(writeProject);
  const script = fileURLToPath(new URL("answers.R", import.meta.url));
  execFileSync("Rscript", [script, question, ...folders], { env: ENVIRONMENT, stdio: "pipe" });
  return folders.map((folder) =>
    tidy(readFileSync(join(folder, "answer.txt"), "utf8").split("\n").slice(0, -1), folder),
  );
}
