import type { Stage } from "@sweeplab/core";
import type { Analysis } from "../findings/analysis.ts";
import type { Metric } from "../results/results.ts";
import { counted, listed, metricWord, percent, secondsText, whole } from "../wording/numbers.ts";
import { type Effort, TARGET_CLOCKS, type TargetClock } from "./effort.ts";
import type { TargetRow } from "./findings.ts";
import { isSurelyLess, quickestFirst } from "./order.ts";
import type { Target } from "./target.ts";

export function describeTarget(target: Target, metric: Metric): string {
  const name = metricWord(metric);
  if (target.kind === "value")
    return `${name} at ${metric.direction === "maximize" ? "least" : "most"} ${target.value}`;
  const reference = target.kind === "bound" ? "the lower bound" : "the best found on each instance";
  return `${name} within ${percent(target.share, 10)} of ${reference}`;
}

/** Rounds away from the inside of a range, so that the range still holds what it held. */
function rounded(value: number, digits: number, round: (value: number) => number): number {
  if (value === 0) return 0;
  const unit = Number(`1e${Math.floor(Math.log10(value)) + 1 - digits}`);
  return Number((round(Number((value / unit).toPrecision(9))) * unit).toPrecision(digits));
}

/** "1,250" when it is exact, and otherwise "1,180–1,250" or "≤ 1,250". */
export function effortText({ least, most }: Effort, clock: TargetClock): string {
  const isCount = clock === "evaluations";
  const write = isCount
    ? whole
    : (seconds: number): string => seconds.toLocaleString("en", { maximumFractionDigits: 6 });
  if (most === 0 && !isCount) return secondsText(0);
  if (least === most) return write(isCount ? most : rounded(most, 2, Math.round));
  const [low, high] = isCount
    ? [Math.floor(rounded(least, 3, Math.floor)), Math.ceil(rounded(most, 3, Math.ceil))]
    : [rounded(least, 2, Math.floor), rounded(most, 2, Math.ceil)];
  return low <= Number(isCount) ? `≤ ${write(high)}` : `${write(low)}–${write(high)}`;
}

const effortWords = (effort: Effort, clock: TargetClock): string =>
  effortText(effort, clock).replace("≤", "at most").replace("–", " to ");

const runsText = ({ reached, runs }: TargetRow): string => `${whole(reached)} of ${counted(runs, "run")}`;

export function targetAnswer(rows: readonly TargetRow[], description: string): string[] {
  const start = `Target: ${description}.`;
  if (rows.length === 0) return [`${start} The configurations have no instance in common yet.`];
  const [mostOften] = rows.toSorted((a, b) => b.reached / b.runs - a.reached / a.runs) as [TargetRow];
  if (mostOften.reached === 0) return [`${start} No run reaches it; give an easier target, or a larger budget.`];
  const sentences = TARGET_CLOCKS.flatMap((clock) => clockSentence(quickestFirst(rows, clock), clock));
  if (sentences.length === 0)
    return [
      `${start} No configuration reaches it in half its runs; ${mostOften.name} does so most often, in ${runsText(mostOften)}.`,
    ];
  const short = rows.filter((row) => TARGET_CLOCKS.every((clock) => !row[clock]?.median)).map(({ name }) => name);
  const misses =
    short.length > 0 ? [`${listed(short, 2)} ${short.length === 1 ? "misses" : "miss"} it in most runs.`] : [];
  return [`${start} ${sentences[0]}`, ...sentences.slice(1), ...misses];
}

function clockSentence([leader, ...rivals]: readonly TargetRow[], clock: TargetClock): string[] {
  const medianOf = (row: TargetRow): Effort | null => row[clock]!.median;
  const median = leader && medianOf(leader);
  if (!median) return [];
  const own = `${effortWords(median, clock)} ${median.most === 1 ? clock.slice(0, -1) : clock}`;
  const start = `${leader.name} reaches it after a median of ${own} (${runsText(leader)} get there)`;
  const isBehind = (row: TargetRow): boolean => isSurelyLess(median, medianOf(row));
  const withEffort = (row: TargetRow): string => `${row.name} (${effortWords(medianOf(row)!, clock)})`;
  const behind = rivals.filter((row) => medianOf(row) && isBehind(row));
  const level = rivals.filter((row) => !isBehind(row));
  const clauses = [
    level.length > 0 && `the stored traces do not put it ahead of ${listed(level.map(withEffort), 2)}`,
    behind.length > 0 && `${listed(behind.map(withEffort), 2)} took more`,
  ];
  return [`${[start, ...clauses].filter(Boolean).join("; ")}.`];
}

export interface TargetScope {
  target: Target;
  stage: Stage;
  rows: readonly TargetRow[];
  instances: number;
  /** Whether every configuration has a row. */
  isWhole: boolean;
  /** Whether some seeds were not read. */
  isPartial: boolean;
  /** Solvers that made several evaluations and kept no trace. */
  untraced: readonly string[];
}

export function targetNotes({ budgets }: Analysis, scope: TargetScope): string[] {
  const { target, stage, rows, instances, isWhole, isPartial, untraced } = scope;
  if (!rows.some(({ reached }) => reached > 0)) return [];
  const source = [
    `These are the ${stage === "confirm" ? "confirming " : ""}runs on ${counted(instances, "instance")}`,
    budgets.length > 1 && " under the largest budget",
    isPartial && ", with the first seeds only",
    !isWhole && ", of the configurations that were picked for their final values",
    ". Differences in effort are observed, and not tested.",
  ];
  const uncounted = [...new Set(rows.filter(({ evaluations }) => !evaluations).map(({ solver }) => solver))];
  return [
    source.filter(Boolean).join(""),
    rows.some(({ reached, runs }) => reached < runs) &&
      "A run that fails, or ends short of the target, is censored: it counts as needing more than any other.",
    target.kind === "best" &&
      "The best found is that of any trial in this sweep, so further trials can move the target.",
    untraced.length > 0 &&
      `There is no curve for ${listed(untraced)}, so only the effort of whole runs is known. A solver gives one as bestSoFar in its answer.`,
    uncounted.length > 0 &&
      rows.some(({ evaluations }) => evaluations) &&
      `Evaluations are not counted for ${listed(uncounted)}.`,
    "Seconds depend on the host and its load. A solver that paces itself by its budget may be quicker under a smaller one.",
  ].filter((note) => typeof note === "string");
}
