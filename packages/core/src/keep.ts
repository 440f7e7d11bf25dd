// An entry's `keep`: which files of its best configurations' trials are kept.
import { posix } from "node:path";
import * as z from "zod";
import { oneOrMore } from "./budget.ts";
import { hashSchema } from "./identity.ts";
import type { Objective } from "./objective.ts";
import { FRONT_CONFIRMATION } from "./plan.ts";
import { isInnerPath } from "./trial-files.ts";

export interface Keep {
  /** Paths, folders and globs. */
  files: string[];
  /** How many configurations, for each budget. */
  best: number;
}

/** "." is the whole folder. */
function plainPattern(written: string): string {
  const pattern = posix.normalize(written.replace(/^\{folder\}(\/|$)/, "./")).replace(/(?<=.)\/$/, "");
  return pattern === "." ? "**" : pattern;
}

const patternsSchema = oneOrMore(
  z
    .string()
    .min(1)
    .refine(
      (written) => isInnerPath(plainPattern(written)),
      "must lie inside the trial's folder; write the file there, and name it as in keep: [model.pkl]",
    ),
);

export const writtenKeepSchema = z
  .union([
    patternsSchema,
    z.strictObject({
      files: patternsSchema.describe("Paths, folders or globs, relative to the trial's folder"),
      best: z
        .int()
        .min(1)
        .max(1_000_000)
        .optional()
        .describe("Of how many configurations; default: 1, or 20 of a front"),
    }),
  ])
  .describe("Files to keep from the best configurations' trials");

export function keepOf(written: z.output<typeof writtenKeepSchema>, objective?: Objective): Keep {
  const usual = objective?.others ? FRONT_CONFIRMATION.finalists : 1;
  const { files, best = usual } = typeof written === "string" || Array.isArray(written) ? { files: written } : written;
  return { files: [...new Set([files].flat().map(plainPattern))], best };
}

/** What a batch says about the files to send. */
export const wantedFilesSchema = z.strictObject({
  patterns: z.array(z.string()),
  /** A trial whose cost is higher cannot be among the best. */
  toBeat: z.number().optional(),
  /** Configurations that are too far behind. */
  except: z.array(hashSchema).optional(),
  /** Whether the trials have their results, and run again only for their files. */
  isRerun: z.boolean().optional(),
});
