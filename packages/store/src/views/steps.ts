import { DIVERGED } from "@sweeplab/core";
import { integer, real, text } from "drizzle-orm/sqlite-core";
import { defineView } from "./define.ts";

/** A command may report a few more steps before it hears that it is to stop. How many is chance, so they are left out. */
export const stepsView = defineView(
  "steps",
  {
    trial: [integer().notNull(), "s.attempt"],
    step: [integer().notNull(), "s.step"],
    value: [real(), `CASE WHEN s.value < ${DIVERGED / 2} THEN s.value END`],
    metrics: [text(), "s.metrics"],
    seconds: [real().notNull(), "s.seconds"],
  },
  "FROM attempt_steps AS s CROSS JOIN attempts AS a ON a.id = s.attempt WHERE s.step <= a.steps",
);
