import { rateOf } from "@sweeplab/reporter/progress";

export const rateText = (rate: number): string => (rate > 0 ? rateOf(rate) : "–");
