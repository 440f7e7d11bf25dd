import { percent } from "./numbers.ts";

/** A share short of all is never rounded to 100%. */
const rateText = (rate: number): string => (rate < 1 && rate > 0.99 ? "over 99%" : percent(rate, 2));

/** "when rate ≥ 0.5: 100% of trials, against 0% elsewhere" */
export const describePredictor = ({
  when,
  rate,
  rateElsewhere,
}: {
  when: string;
  rate: number;
  rateElsewhere: number;
}): string => `when ${when}: ${rateText(rate)} of trials, against ${rateText(rateElsewhere)} elsewhere`;
