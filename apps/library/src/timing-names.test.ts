import { expect, test } from "vitest";
import { looksLikeTiming } from "./timing-names.ts";

test("only whole words and units make a name a timing", () => {
  const timings = ["fit_time", "wallMs", "max_rss", "epoch_s"];
  const others = ["error_rate", "upper_bound", "s", "s_score", "loss"];
  expect([...timings, ...others].filter(looksLikeTiming)).toEqual(timings);
});
