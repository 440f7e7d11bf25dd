import type { Progress, RunningStatus, Tally } from "@sweeplab/core";
import prettyMs from "pretty-ms";
import { amountText, counted, shortened, whole } from "./numbers.ts";

export { describePredictor } from "./failures.ts";
export { counted, listed, secondsText, whole } from "./numbers.ts";

export const duration = (seconds: number): string =>
  prettyMs(1000 * Math.max(seconds, 0.001), { unitCount: 2, secondsDecimalDigits: seconds < 10 ? 1 : 0 });

export function rateOf(perSecond: number): string {
  const [amount, unit] = perSecond >= 0.1 || perSecond === 0 ? [perSecond, "s"] : [3600 * perSecond, "h"];
  return `${amount.toLocaleString("en", { maximumSignificantDigits: 3 })}/${unit}`;
}

export const percentDone = ({ done, planned }: Pick<Tally, "done" | "planned">): string =>
  `${Math.floor((100 * done) / Math.max(1, planned))}%`;

/** "step 12/50 at 0.431"; empty for a trial that has reported none. */
export function describeStep({ step, steps, value }: Pick<RunningStatus, "step" | "steps" | "value">): string {
  if (step === null) return "";
  return `step ${step}${steps === null ? "" : `/${steps}`}${value === null ? "" : ` at ${Number(value.toPrecision(4))}`}`;
}

/** "1,200/4,000 trials (30%), 2 failed, 310/s, 9s left" */
export function describeProgress({
  shard,
  planned,
  done,
  failed,
  pruned,
  rate,
  secondsLeft,
  spending,
  running,
  waitsForGpus,
  pendingWorkers = [],
}: Progress): string {
  const stepping = running.find(({ step }) => step !== null);
  const pending = pendingWorkers.reduce((sum, { count }) => sum + count, 0);
  const reasons = shortened([...new Set(pendingWorkers.map(({ reason }) => reason))].join("; "), 60);
  return [
    `${whole(done)}/${whole(planned)} trials${shard ? ` of shard ${shard}` : ""} (${percentDone({ planned, done })})`,
    failed > 0 && `${whole(failed)} failed`,
    pruned > 0 && `${whole(pruned)} pruned`,
    spending && `spent ${amountText(spending.spent)} of ${amountText(spending.spend)}`,
    rate > 0 && rateOf(rate),
    secondsLeft !== null && done < planned && `${duration(secondsLeft)} left`,
    stepping && `trial ${stepping.trial} is on ${describeStep(stepping)}`,
    pending > 0 && `${counted(pending, "worker")} pending (${reasons})`,
    waitsForGpus && "waiting for GPUs",
  ]
    .filter(Boolean)
    .join(", ");
}
