import { describeBudget, type ParameterValue, textOf } from "@sweeplab/core";
import type { Ablation, AblationStep } from "@sweeplab/library";
import { counted, describeParams, percent, significant } from "@sweeplab/reporter/numbers";
import { textTable, wrapped } from "@sweeplab/reporter/text";

type Estimated = NonNullable<Ablation["gain"]>;
type Format = (value: number) => string;

/** A table of the path, between what was run and what it shows. */
export function describeAblation(ablation: Ablation): string {
  const { sweep, solver, budget, objective, average, instances, seeds, steps } = ablation;
  if (steps.length === 0) {
    return wrapped(
      `The best configuration of ${solver} is its default, so there is nothing to ablate. --solver NAME picks another entry of ${sweep}.`,
    );
  }
  const level: Format = average === "mean gap" ? percent : significant;
  const gain: Format = average === "mean" ? significant : percent;
  const share: Format = (value) => `${Math.round(100 * value) + 0}%`;
  const title =
    average === "mean gap" ? "Mean gap" : `${average === "mean" ? "Mean" : "Geometric mean"} ${objective.name}`;
  const numeric = [title, "Gain", "95% interval", "Share", "95% interval"].map((title) => ({ title, numeric: true }));
  const rows = steps.map((step, index) => [
    String(index),
    index === 0 ? "the default" : describeChanges(step),
    step.value === null ? (step.failed > 0 ? `${step.failed} failed` : "none") : level(step.value),
    ...cellsOf(step.gain, gain),
    ...cellsOf(step.share, share),
  ]);
  const scope = `${counted(instances, "instance")} with ${counted(seeds, seeds > 1 ? "fresh seed" : "seed")}, and ${describeBudget(budget)}`;
  const swept = [...new Set(steps.flatMap(({ changes }) => changes.map(({ parameter }) => parameter)))];
  return [
    wrapped(
      `From the default of ${solver} (${describeParams(steps[0]!.params, swept)}) to its best configuration, on ${scope}.`,
    ),
    textTable([{ title: "Step", numeric: true }, { title: "Change" }, ...numeric], rows),
    wrapped(conclusionOf(ablation, gain, share)),
  ].join("\n\n");
}

function conclusionOf(
  { steps, gain, average, intervalsOver, storedAs }: Ablation,
  format: Format,
  share: Format,
): string {
  if (!gain) {
    return `The default or the winner has no average, so there is no whole gain to share out. For failed trials, see: sweeplab status ${storedAs}`;
  }
  const [amount, interval] = cellsOf(gain, format);
  const total = `${amount}${interval ? ` (${interval})` : ""}${average === "mean gap" ? " of the lower bound" : ""}`;
  const [top] = steps.filter((step) => step.share).sort((a, b) => b.share!.estimate - a.share!.estimate);
  const isClear = (gain.interval?.low ?? gain.estimate) > 0;
  return [
    isClear
      ? `The winner gains ${total} on the default.`
      : `These trials do not show the winner to be better than the default: it gains ${total}. So no shares are given.`,
    top && steps.length > 2 && `The largest share, ${share(top.share!.estimate)}, comes from ${describeChanges(top)}.`,
    steps.length > 2 && "Each gain holds after the changes above it; in another order it may differ.",
    gain.interval &&
      (intervalsOver === "seeds" ? "Intervals are over seeds, on these instances." : "Intervals are over instances."),
  ]
    .filter(Boolean)
    .join(" ");
}

function cellsOf(one: Estimated | null, format: Format): [string, string] {
  if (!one) return ["", ""];
  return [format(one.estimate), one.interval ? `${format(one.interval.low)} to ${format(one.interval.high)}` : ""];
}

function describeChanges({ changes }: AblationStep): string {
  const shown = (value: ParameterValue): string => (typeof value === "number" ? significant(value) : textOf(value));
  return changes
    .flatMap(({ parameter, from, to }) => {
      if (to === null) return [];
      return from === null ? `with ${parameter}=${shown(to)}` : `${parameter} ${shown(from)} → ${shown(to)}`;
    })
    .join(", ");
}
