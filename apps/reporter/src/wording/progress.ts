import type { Progress, Tally } from "@sweeplab/core";
import prettyMs from "pretty-ms";
import { whole } from "./numbers.ts";

export { describePredictor } from "./failures.ts";
export { counted, listed, secondsText, whole } from "./numbers.ts";

export const duration = (seconds: number): string =>
  prettyMs(1000 * Math.max(seconds, 0.001), { unitCount: 2, secondsDecimalDigits: seconds < 10 ? 1 : 0 });

export function rateOf(perSecond: number): string {
  const [amount, unit] = perSecond >= 0.1 || perSecond === 0 ? [perSecond, "s"] : [3600 * perSecond, "h"];
  return `${amount.toLocaleString("en", { maximumSignificantDigits: 3 })}/${unit}`;
}

export const percentDone = ({ done, planned }: Tally): string => `${Math.floor((100 * done) / Math.max(1, planned))}%`;

/** "1,200/4,000 trials (30%), 2 failed, 310/s, 9s left" */
export function describeProgress({ planned, done, failed, rate, secondsLeft }: Progress): string {
  return [
    `${whole(done)}/${whole(planned)} trials (${percentDone({ planned, done, failed })})`,
    failed > 0 && `${whole(failed)} failed`,
    rate > 0 && rateOf(rate),
    secondsLeft !== null && done < planned && `${duration(secondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(", ");
}
