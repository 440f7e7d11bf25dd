import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { diskFiles, messageOf } from "@sweeplab/core";
import { join as joinWords, split } from "shlex";
import type { Scenario } from "./scenario.ts";
import { hasShellSyntax, hasWildcard } from "./shell.ts";

export interface IraceInstance {
  name: string;
  /** As irace numbers them: 1, 2, ... and for testing 1t, 2t, ... */
  id: string;
  /** A line of an instance list may give the runner further arguments. */
  words: string[];
  /** What a shell has to expand in place of `words`, such as $HOME/a.tsp. */
  line?: string;
  /** An earlier instance of its list is the same. */
  isRepeat?: boolean;
}

/** irace 3 looks here unless told otherwise. irace 4 does not. */
const USUAL_FOLDER = "Instances";

const OPTIONS = {
  train: { list: "instances", folder: "trainInstancesDir", file: "trainInstancesFile", suffix: "" },
  test: { list: "testInstances", folder: "testInstancesDir", file: "testInstancesFile", suffix: "t" },
} as const;

export async function readInstances(scenario: Scenario, use: keyof typeof OPTIONS): Promise<IraceInstance[]> {
  const options = OPTIONS[use];
  const given = scenario.list(options.list);
  const listed = given.length > 0 ? given : (await scenario.linesOf(options.file))?.map(({ text }) => text);
  const usual = use === "train" && given.length === 0 ? usualFolder(scenario, listed) : undefined;
  const folder = given.length > 0 ? undefined : (scenario.text(options.folder) ?? usual);
  const root = folder === undefined ? "" : `${resolve(scenario.locate(folder))}/`;
  const texts = listed ?? (folder === undefined ? [] : await diskFiles(root).match("**"));
  if (texts.length === 0 && (use === "train" || folder !== undefined || listed)) {
    const advice = `give ${options.folder} a folder with files in it, or ${options.file} a list`;
    throw scenario.error(listed ? options.file : options.folder, `there are no instances; ${advice}`);
  }
  const copies = new Map<string, number>();
  return texts.map((text, index) => {
    const name = folder === undefined ? text : join(folder, text);
    const copy = (copies.get(name) ?? 0) + 1;
    copies.set(name, copy);
    try {
      const [first = "", ...others] = listed ? split(text) : [text];
      const needsShell = listed && (hasShellSyntax(text) || hasWildcard(text));
      return {
        name: copy === 1 ? name : `${name} #${copy}`,
        id: `${index + 1}${options.suffix}`,
        words: [root + first, ...others],
        ...(needsShell && { line: (root && joinWords([root])) + text }),
        ...(copy > 1 && { isRepeat: true }),
      };
    } catch (error) {
      throw scenario.error(given.length > 0 ? options.list : options.file, `cannot read ${text}: ${messageOf(error)}`);
    }
  });
}

function usualFolder(scenario: Scenario, listed: readonly string[] | undefined): string | undefined {
  const folder = scenario.locate(USUAL_FOLDER);
  if (scenario.sets("trainInstancesDir") || !existsSync(folder)) return undefined;
  const isForIrace3 = scenario.sets("digits") || scenario.sets("forbiddenFile");
  if (!listed || isForIrace3) return USUAL_FOLDER;
  if (!listed.some((text) => existsSync(join(folder, text.split(/\s/)[0]!)))) return undefined;
  const problem = `irace 3 puts ./${USUAL_FOLDER}/ before each instance of the list, and irace 4 does not`;
  throw scenario.error("trainInstancesFile", `${problem}; set trainInstancesDir to "./${USUAL_FOLDER}" or to ""`);
}
