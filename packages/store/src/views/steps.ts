import { DIVERGED } from "@sweeplab/core";
import { integer, real, text } from "drizzle-orm/sqlite-core";
import { defineView } from "./define.ts";
import { IS_LIVE } from "./live.ts";

/** Of the step `s`. */
export const STEP_VALUE = `CASE WHEN s.value < ${DIVERGED / 2} THEN s.value END`;

/**
 * A command may report a few more steps before it hears that it is to stop. How many is chance, so they are left out.
 * A running trial's steps are listed under its name, which no result has.
 */
export const stepsView = defineView(
  "steps",
  {
    trial: [integer().notNull(), "s.attempt"],
    step: [integer().notNull(), "s.step"],
    value: [real(), STEP_VALUE],
    metrics: [text(), "s.metrics"],
    seconds: [real().notNull(), "s.seconds"],
  },
  `FROM attempt_steps AS s CROSS JOIN attempts AS a ON a.id = s.attempt WHERE s.step <= a.steps
  UNION ALL SELECT l.name, s.step, ${STEP_VALUE}, s.metrics, s.seconds
  FROM live_trials AS l CROSS JOIN live_steps AS s ON s.live = l.id WHERE ${IS_LIVE}`,
);
