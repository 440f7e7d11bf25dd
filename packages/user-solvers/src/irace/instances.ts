import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { diskFiles, messageOf } from "@sweeplab/core";
import { split } from "shlex";
import type { Scenario } from "./scenario.ts";

export interface IraceInstance {
  name: string;
  /** As irace numbers them: 1, 2, ... and for testing 1t, 2t, ... */
  id: string;
  /** A line of an instance list may give the runner further arguments. */
  words: string[];
}

/** irace 3 looks here unless told otherwise. */
const USUAL_FOLDER = "Instances";

const OPTIONS = {
  train: { list: "instances", folder: "trainInstancesDir", file: "trainInstancesFile", suffix: "" },
  test: { list: "testInstances", folder: "testInstancesDir", file: "testInstancesFile", suffix: "t" },
} as const;

export async function readInstances(scenario: Scenario, use: keyof typeof OPTIONS): Promise<IraceInstance[]> {
  const options = OPTIONS[use];
  const isUsual = use === "train" && !scenario.sets(options.folder) && existsSync(scenario.locate(USUAL_FOLDER));
  const given = scenario.list(options.list);
  const folder = given.length > 0 ? undefined : (scenario.text(options.folder) ?? (isUsual ? USUAL_FOLDER : undefined));
  const root = folder === undefined ? "" : `${resolve(scenario.locate(folder))}/`;
  const listed = given.length > 0 ? given : (await scenario.linesOf(options.file))?.map(({ text }) => text);
  const texts = listed ?? (folder === undefined ? [] : await diskFiles(root).match("**"));
  if (texts.length === 0 && (use === "train" || folder !== undefined || listed)) {
    const advice = `give ${options.folder} a folder with files in it, or ${options.file} a list`;
    throw scenario.error(listed ? options.file : options.folder, `there are no instances; ${advice}`);
  }
  return texts.map((text, index) => {
    try {
      const [first, ...others] = listed ? split(text) : [text];
      const name = folder === undefined ? text : join(folder, text);
      return { name, id: `${index + 1}${options.suffix}`, words: [root + first, ...others] };
    } catch (error) {
      throw scenario.error(options.file, `cannot read ${text}: ${messageOf(error)}`);
    }
  });
}
