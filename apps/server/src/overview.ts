import { z } from "@hono/zod-openapi";
import type { Figure } from "@sweeplab/reporter/charts";
import type { Piece } from "@sweeplab/reporter/pieces";
import type { Candidate, SearchSummary } from "@sweeplab/reporter/search-summary";

/** The reporter's own types, which the OpenAPI description only names. scripts/api-types.ts puts them back. */
export interface ReporterTypes {
  Candidate: Candidate;
  Figure: Figure;
  Piece: Exclude<Piece, { kind: "figure" | "heading" }>;
  SearchSummary: SearchSummary;
}

const reporters = <Name extends keyof ReporterTypes>(name: Name) =>
  z.custom<ReporterTypes[Name]>().openapi({ type: "object", "x-reporter-type": name });

export type OverviewPiece = ReporterTypes["Piece"];

/** A report as the dashboard lays it out. */
export const overviewSchema = z
  .object({
    provisional: z.boolean(),
    trials: z.int().describe("How many of the search's trials it rests on, besides those that were pruned"),
    sample: z.int().optional().describe("Only in a first look, which has no sections: its number of configurations"),
    isByGroup: z.boolean().describe("Whether the answer is for each group of instances, such as each size"),
    sections: z
      .array(z.object({ title: z.string(), pieces: z.array(reporters("Piece")) }))
      .describe("The first has no title, and holds the answer"),
    figures: z.array(reporters("Figure")).describe("As in the report's JSON, for the browser to draw"),
    searches: z.array(reporters("SearchSummary")).describe("Where each solver's search stands"),
    winners: z.array(reporters("Candidate")).describe("The best parameters of each group, and of a grid"),
  })
  .openapi("Overview");
export type Overview = z.infer<typeof overviewSchema>;

export const overviewQuerySchema = z.object({
  first: z
    .enum(["sample"])
    .optional()
    .describe("Without If-None-Match, accepts a first look at a large search that is still being analysed"),
});
