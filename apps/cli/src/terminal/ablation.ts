import { describeBudget, type ParameterValue, textOf } from "@sweeplab/core";
import type { Ablation, AblationStep } from "@sweeplab/library";
import { factorText, isLargeRatio } from "@sweeplab/reporter/effects";
import {
  counted,
  describeParams,
  digitsToTellApart,
  pClause,
  percent,
  significant,
  whole,
} from "@sweeplab/reporter/numbers";
import { textTable, wrapped } from "@sweeplab/reporter/text";

type Estimated = NonNullable<Ablation["gain"]>;
type Format = (value: number) => string;

/** A table of the path, between what was run and what it shows. */
export function describeAblation(ablation: Ablation): string {
  const { sweep, solver, budget, objective, average, instances, seeds, steps } = ablation;
  if (average === null) {
    return wrapped(
      `The best configuration of ${solver} is its default in this sweep, so there is nothing to ablate. ${describeMoved(ablation)}--solver NAME picks another entry of ${sweep}.`,
    );
  }
  const level: Format = average === "mean gap" ? percent : significant;
  const gain = average === "geometric mean" ? factorFormat(ablation) : level;
  const share: Format = (value) => `${Math.round(100 * value) + 0}%`;
  const [title, meaning] = measureOf(average, objective.name);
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
      `From the default of ${solver} in this sweep (${describeParams(steps[0]!.params, swept)}) to its best configuration, on ${scope}. ${describeMoved(ablation)}${meaning}`,
    ),
    textTable([{ title: "Step", numeric: true }, { title: "Change" }, ...numeric], rows),
    wrapped(conclusionOf(ablation, gain, share)),
  ].join("\n\n");
}

/** A sentence for each, with a space after it. */
const describeMoved = ({ movedDefaults }: Ablation): string =>
  movedDefaults
    .map(({ parameter, own, used, isNearest }) => {
      const reason = isNearest ? "the nearest value that the sweep allows" : "set by the sweep file";
      return `${parameter}=${textOf(used)} is ${reason}; the solver's own default is ${textOf(own)}. `;
    })
    .join("");

/** The heading of what is measured, and a sentence on it. */
function measureOf(average: NonNullable<Ablation["average"]>, name: string): [string, string] {
  const alike = "so that instances of unlike scale weigh alike";
  switch (average) {
    case "mean":
      return [`Mean ${name}`, `Gains are differences in mean ${name}, so instances with large values weigh most.`];
    case "mean gap":
      return ["Mean gap", "Gains are differences in the mean gap to the lower bound."];
    case "geometric mean":
      return [`Geometric mean ${name}`, `Gains are ratios of ${name}, ${alike}. Shares are of their logarithms.`];
    case "mean rank":
      return ["Mean rank", "Gains are in mean rank among these steps, which counts a small gain like a large one."];
    case "mean scaled":
      return [
        `Mean scaled ${name}`,
        `On each instance ${name} is scaled from 0 (lowest trial) to 1 (highest), ${alike}.`,
      ];
  }
}

/** Writes the factors by which a geometric mean is better: as percentages of the value before, unless one is large. */
function factorFormat({ steps, gain, objective }: Ablation): Format {
  if ([gain, ...steps.map((step) => step.gain)].some((one) => one && isLargeRatio(one))) return factorText;
  return (factor) => percent(objective.direction === "maximize" ? factor - 1 : 1 - 1 / factor);
}

function describeVerdict({ unit, wins, ties, losses, adjustedP }: NonNullable<Ablation["verdict"]>): string {
  const total = wins + ties + losses;
  const parts = [
    total > 1 && `better ${unit === "runs" ? "in" : "on"} ${whole(wins)} of ${whole(total)} ${unit}`,
    adjustedP !== null && `adjusted ${pClause(adjustedP)}`,
  ].filter(Boolean);
  return parts.length === 0 ? "" : ` (${parts.join("; ")})`;
}

function conclusionOf(
  { steps, gain, verdict, average, intervalsOver, storedAs }: Ablation,
  format: Format,
  share: Format,
): string {
  if (!gain || !verdict) {
    return `The default or the winner has no average, so there is no whole gain to share out. For failed trials, see: sweeplab status ${storedAs}`;
  }
  const [amount, interval] = cellsOf(gain, format);
  const total = `${amount}${interval ? ` (${interval})` : ""}${average === "mean gap" ? " of the lower bound" : ""}`;
  const [top] = steps.filter((step) => step.share).sort((a, b) => b.share!.estimate - a.share!.estimate);
  return [
    verdict.isBetter
      ? `The winner beats the default${describeVerdict(verdict)}, and gains ${total}.`
      : `These trials do not show the winner to be better than the default${describeVerdict(verdict)}: it gains ${total}. So no shares are given.`,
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
  return changes
    .flatMap(({ parameter, from, to }) => {
      if (to === null) return [];
      const digits = digitsToTellApart(from === null ? [] : [{ value: from }, { value: to }]);
      const shown = (value: ParameterValue): string =>
        typeof value === "number" ? significant(value, digits) : textOf(value);
      return from === null ? `with ${parameter}=${shown(to)}` : `${parameter} ${shown(from)} → ${shown(to)}`;
    })
    .join(", ");
}
