// Looks at a solver's surroundings on the host that would run its trials.
import { randomBytes } from "node:crypto";
import { dirname, resolve } from "node:path";
import { expandHome, hashBytes, hashData, type Memo, type Objective } from "@sweeplab/core";
import { custom, usersPartOf } from "@sweeplab/user-solvers";
import type { OwnEntry, ReadBlob } from "../evidence.ts";
import { describeFile } from "../files/describe-file.ts";
import type { Prober } from "../review/probers.ts";
import type { SurroundingsRequest, Survey } from "./surroundings.ts";
import { surveySurroundings } from "./surveyor.ts";
import { SURVEYOR } from "./surveyor-name.ts";

/** Larger files are data or bundled libraries, whose words say little of what the solver itself uses. */
const MAX_TEXT_BYTES = 500_000;

const OBJECTIVE: Objective = { direction: "minimize", weights: { value: 1 } };

export const newSalt = (): string => randomBytes(16).toString("hex");

export function requestFor({ entry, call, evidence }: OwnEntry, read: ReadBlob, salt: string): SurroundingsRequest {
  const contents = Object.values(call.code).map((hash) => read(hash, MAX_TEXT_BYTES));
  const code = contents.filter((content) => content.length <= MAX_TEXT_BYTES && !content.includes(0));
  const choices = entry.space.dimensions.flatMap((one) => (one.type === "choice" ? one.choices.map(String) : []));
  const named = evidence.inputs.map((input) => ({
    path: input.path,
    files: Object.keys(input.files).map((name) => expandHome(describeFile(input, name))),
    isFolder: !("" in input.files),
    isForSome: input.member !== undefined || input.instance !== undefined,
  }));
  const outputs = call.outputs.map((path) => resolve(call.folder ?? "/", expandHome(path)));
  const folders = call.folder === undefined ? [] : [call.folder, ...(call.runner ? [dirname(call.runner)] : [])];
  const { python, environmentPrograms } = call;
  const words = call.words.filter((word) => !environmentPrograms?.paths.includes(word));
  const sources = code.map((content) => usersPartOf(new TextDecoder().decode(content)));
  return {
    texts: [words.join("\n"), ...sources],
    choices: choices.join("\n"),
    folders: [...new Set(folders)],
    named: [...named, ...outputs.map((path) => ({ path, files: [path], isFolder: false, isForSome: false }))],
    python,
    environmentPrograms,
    salt,
    env: entry.solver.code?.env,
  };
}

/** A worker's survey comes back without its stamps. */
export async function surveyWith(
  prober: Prober,
  request: SurroundingsRequest,
  memo: Memo,
  signal: AbortSignal,
): Promise<Survey | undefined> {
  if (prober.isLocal) return surveySurroundings(request, memo);
  const answer = await memo.get(["answer", hashData(request)], () => askWorker(prober, request, signal));
  return answer === undefined ? undefined : { ...JSON.parse(answer).surroundings, stamps: new Map() };
}

/** Has a worker look at its host. The answer is JSON, which comes back as the metrics of a trial. */
export async function askWorker(prober: Prober, request: object, signal: AbortSignal): Promise<string | undefined> {
  const [content, instance] = [Buffer.from(JSON.stringify(request)), custom.encode("default")];
  const [hash, instanceHash] = [hashBytes(content), hashBytes(instance)];
  const probe = {
    problem: { name: custom.name, version: custom.version },
    solver: { name: SURVEYOR, version: hash, code: { blobs: [hash], settings: {} } },
    budget: {},
    objective: OBJECTIVE,
    timeout: null,
    cores: 1,
    cells: [{ configuration: hashData(SURVEYOR), params: {}, instance: instanceHash, seeds: [1], expectedSeconds: 0 }],
  };
  const result = await prober.run(
    probe,
    signal,
    new Map([
      [hash, content],
      [instanceHash, instance],
    ]),
  );
  return result?.reported;
}
