import type { Progress } from "@sweeplab/core";
import prettyMs from "pretty-ms";

export const count = (value: number): string => value.toLocaleString("en");

export const duration = (seconds: number): string =>
  prettyMs(1000 * Math.max(seconds, 0.001), { unitCount: 2, secondsDecimalDigits: seconds < 10 ? 1 : 0 });

export function rateOf(perSecond: number): string {
  const [amount, unit] = perSecond >= 0.1 || perSecond === 0 ? [perSecond, "s"] : [3600 * perSecond, "h"];
  return `${amount.toLocaleString("en", { maximumSignificantDigits: 3 })}/${unit}`;
}

/** "1,200/4,000 trials (30%), 2 failed, 310/s, 9s left" */
export function describeProgress({ planned, done, failed, rate, secondsLeft }: Progress): string {
  return [
    `${count(done)}/${count(planned)} trials (${Math.floor((100 * done) / Math.max(1, planned))}%)`,
    failed > 0 && `${count(failed)} failed`,
    rate > 0 && rateOf(rate),
    secondsLeft !== null && done < planned && `${duration(secondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(", ");
}
