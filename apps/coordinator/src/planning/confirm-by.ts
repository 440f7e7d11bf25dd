import { canonicalJson, defaultConfirmation, InputError } from "@sweeplab/core";
import { instancesOf, type Revision, type Store } from "@sweeplab/store";
import { planInstances } from "./by-instance.ts";
import { checkSize } from "./counts.ts";
import { hasValue, withValue } from "./sweep-text.ts";

/** The revision as it would be had its sweep file given `confirm.by`. It is the same object if the file did. */
export function withConfirmBy(store: Store, revision: Revision, columns: readonly string[]): Revision {
  const { plan: before, definition: text } = revision;
  const by = [...new Set(columns)];
  if (canonicalJson(before.confirm?.by ?? []) === canonicalJson(by)) return revision;
  if (before.confirm?.by) {
    throw new InputError(
      `"${revision.sweep}" is confirmed by ${before.confirm.by.join(", ")}; to change that, edit the sweep file, and run it`,
    );
  }
  const confirm = { ...(before.confirm ?? defaultConfirmation(before.objective)), by };
  const stored = instancesOf(store, revision.id);
  const sized = before.instances.map((one, position) => ({
    ...one,
    features: stored[position]!.features ?? undefined,
  }));
  const plan = { ...before, confirm, instances: planInstances(sized, confirm).instances };
  checkSize(plan);
  const hasSettings = ["finalists", "seeds"].some((key) => hasValue(text, ["confirm", key]));
  const definition = hasSettings ? withValue(text, ["confirm", "by"], by) : withValue(text, ["confirm"], { by });
  return { ...revision, plan, definition };
}
