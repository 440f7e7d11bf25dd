// A probe runs the solver, and so would replace the models and other files that it saves outside its trial's folder.
import { basename } from "node:path";
import { expandHome, textOf } from "@sweeplab/core";
import type { Success } from "@sweeplab/store";
import type { OwnEntry } from "../evidence.ts";
import { describeFile } from "../files/describe-file.ts";
import { type Stamp, stampsOf, statOf } from "../files/stamps.ts";
import { ADDS_FILES, EVERYTHING, patternOf } from "../identity/outputs.ts";
import { leftOutKindOf } from "../left-out/kinds.ts";
import type { Survey } from "../surroundings/surroundings.ts";

/** Enough to tell a lone log from more. */
const MAX_RECORDED = 8;

/** From a trial's end until it is stored. */
const STORING_MS = 100;

const LOG = /\.(log|out|err)$/;
const PLAIN_TEXT = /^[^\d.*#]+(\.(txt|csv|tsv|jsonl))?$/;
const APPENDING = />>|["']a[bt+]?["']|appendFile|append *= *T/;

/** One of the files that it is known to save. Adding lines to a log loses nothing. `texts` are its command and code. */
export function savedFileOf({ call, evidence }: OwnEntry, texts: readonly string[]): string | undefined {
  const atNamedPaths = Object.entries(evidence.outputs).flatMap(([path, patterns]) => {
    if (statOf(expandHome(path))?.isFile()) return path;
    return patterns.map((pattern) => `${path}/${pattern === ADDS_FILES || pattern === EVERYTHING ? "*" : pattern}`);
  });
  const nameOf = (label: string): string => basename(label.replace(/^the file | ?at \$\w+$/g, "")) || "unnamed";
  const files = [...new Set([...call.outputs, ...(evidence.saved ?? []), ...atNamedPaths])].filter(
    (file) => !LOG.test(nameOf(file)),
  );
  const isLog =
    new Set(files.map(nameOf)).size === 1 &&
    call.outputs.length === 0 &&
    PLAIN_TEXT.test(nameOf(files[0]!)) &&
    texts.some((text) => APPENDING.test(text));
  return isLog ? undefined : files[0];
}

/**
 * Of the files that `changed` while it ran, records those that it surely wrote: new ones, those that changed in an
 * earlier run too, and a series such as model-1 and model-2. Any other may be an input that somebody edited.
 */
export function noteSaved(own: OwnEntry, changed: readonly string[], before: Survey, after: Survey): void {
  const known = new Set(own.evidence.written);
  const choices = own.entry.space.dimensions.flatMap((one) => (one.type === "choice" ? one.choices.map(textOf) : []));
  const series = changed.map((label) => patternOf(label, choices));
  const isSaved = (label: string, index: number): boolean =>
    !(label in before.parts) ||
    known.has(label) ||
    series.indexOf(series[index]!) !== series.lastIndexOf(series[index]!);
  const saved = changed.filter((label, index) => label in after.parts && isSaved(label, index));
  record(
    own,
    saved.map((label) => [label, after.stamps.get(label)]),
  );
}

/** Where no run recorded what it saves, since it was killed or of an earlier release: the files dated within a trial. */
export function noteSavedByDate(own: OwnEntry, trials: readonly Success[], survey: Survey | undefined): void {
  const named = own.evidence.inputs.flatMap((input) =>
    [...stampsOf(input.path)].map(([name, stamp]): [string, Stamp] => [describeFile(input, name), stamp]),
  );
  const isWithinTrial = ({ modifiedAt }: Stamp): boolean =>
    trials.some(
      ({ finishedAt, seconds }) => modifiedAt <= finishedAt && modifiedAt >= finishedAt - 1000 * seconds - STORING_MS,
    );
  record(
    own,
    [...(survey?.stamps ?? []), ...named].filter(([, stamp]) => isWithinTrial(stamp)),
  );
}

function record({ evidence }: OwnEntry, files: [label: string, stamp: Stamp | undefined][]): void {
  const saved = new Set(evidence.saved);
  for (const [label, stamp] of files) {
    if (saved.size >= MAX_RECORDED) break;
    const kind = stamp && leftOutKindOf(stamp.file, basename(stamp.file));
    if (!kind && !LOG.test(label)) saved.add(label);
  }
  if (saved.size > 0) evidence.saved = [...saved];
}
