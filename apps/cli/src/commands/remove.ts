import { createInterface } from "node:readline/promises";
import { InputError } from "@sweeplab/core";
import { counted, whole } from "@sweeplab/reporter/progress";
import prettyBytes from "pretty-bytes";
import { type BackendFlags, backendFor } from "../backends/backend.ts";
import { EXIT } from "../exit.ts";
import { tell } from "../terminal/tell.ts";

export default async function remove(sweep: string, flags: BackendFlags & { yes?: boolean }): Promise<void> {
  const backend = await backendFor(flags);
  if (!flags.yes) {
    const [status] = await backend.status(sweep);
    const { name, revision, done } = status!;
    const loss = `"${name}" has ${counted(revision, "revision")}, and ${whole(done)} results in the latest`;
    if (!process.stdin.isTTY) throw new InputError(`${loss}; to remove it for good, add --yes`);
    tell(`${loss}. Only trials that another sweep uses will be kept.`);
    if (!(await isAgreed("Remove it for good? [y/N] "))) {
      tell("nothing was removed");
      process.exitCode = EXIT.interrupted;
      return;
    }
  }
  const { deleted, freedBytes } = await backend.remove(sweep);
  tell(`removed "${sweep}": ${counted(deleted, "stored trial")} deleted, ${prettyBytes(freedBytes)} freed`);
}

/** Ctrl-C and Ctrl-D close the prompt without an answer. */
async function isAgreed(question: string): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => prompt.on("close", () => resolve("")));
  const answer = await Promise.race([closed, prompt.question(question)]);
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}
