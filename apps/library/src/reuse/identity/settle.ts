// After a solver has run: which of the files that changed meanwhile did it write itself?
import type { Evidence, Input } from "../evidence.ts";
import { describeFile } from "../files/describe-file.ts";
import { differences, listingOf } from "../files/fingerprints.ts";
import { type Stamps, stampsOf } from "../files/stamps.ts";
import { ALWAYS_CHECKED_FILES } from "../watching/input-watch.ts";
import { isElsewhere } from "./data.ts";
import * as outputs from "./outputs.ts";

/** File systems date a write by a clock that lags a little. */
const CLOCK_LAG_MS = 20;

export interface Period {
  /** Milliseconds since the epoch. */
  since: number;
  until: number;
  /** The solvers' names in the host's cache, its own first. */
  writers: string[];
  /** Whether a change at this time is known to be the solver's, although no solver process on this host said so. */
  wasOwn(input: Input, changedAt: number): boolean;
}

/** Adds the solver's writes to `evidence.outputs`. Whatever else changed keeps its old listing, and so makes new trials. */
export async function settleOutputs(evidence: Evidence, period: Period): Promise<void> {
  if (evidence.inputs.length === 0) return;
  const known = outputs.mergeOutputs(evidence.outputs, outputs.rememberedOutputs(period.writers));
  const learnt: outputs.Outputs = {};
  for (const input of evidence.inputs) {
    const { path } = input;
    if (isElsewhere(input)) continue;
    const stamps = stampsOf(path, { skips: outputs.matcherOf(known[path]) });
    const changedAt = (name: string): number => stamps.get(name)?.changedAt ?? period.until;
    const isInPeriod = (name: string): boolean =>
      changedAt(name) >= period.since - CLOCK_LAG_MS && changedAt(name) <= period.until;
    if (outputs.isPresumedOutput(input)) {
      if ([...stamps.keys()].some(isInPeriod)) learnt[path] = [outputs.EVERYTHING];
      continue;
    }
    const changed = differences(outputs.without(input.files, known[path]), await listingOf(path, stamps));
    const addsFiles = known[path]?.includes(outputs.ADDS_FILES);
    const isOwn = (name: string): boolean =>
      Object.hasOwn(input.files, name)
        ? input.data === undefined && period.wasOwn(input, changedAt(name))
        : addsFiles || period.wasOwn(input, changedAt(name));
    const written = new Set(changed.filter((name) => isInPeriod(name) && isOwn(name)));
    if (written.size > 0) learnt[path] = patternsFor(written, stamps);
    const edited = changed.find((name) => isInPeriod(name) && !written.has(name) && stamps.has(name));
    if (edited !== undefined && stamps.size > ALWAYS_CHECKED_FILES) {
      evidence.doubt = `${describeFile(input, edited)} was edited while they were made`;
    }
  }
  outputs.rememberOutputs(period.writers[0]!, learnt);
  evidence.outputs = outputs.mergeOutputs(outputs.outputsOf(evidence.inputs, known), learnt);
}

/** Each is as wide as it can be without matching a file that was not written. */
function patternsFor(written: ReadonlySet<string>, stamps: Stamps): string[] {
  const others = [...stamps.keys()].filter((name) => !written.has(name));
  if (others.length === 0) return [outputs.EVERYTHING];
  const taken = new Set(
    others.flatMap((name) => [...outputs.foldersOf(name), name]).map((name) => outputs.patternOf(name)),
  );
  const widest = (name: string): string =>
    [...outputs.foldersOf(name), name].map((one) => outputs.patternOf(one)).find((one) => !taken.has(one)) ?? name;
  return [...new Set([...written].map(widest))];
}
