import { z } from "@hono/zod-openapi";

const pieceSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("paragraph"), text: z.string(), role: z.enum(["lead", "note"]).optional() }),
  z.object({ kind: z.literal("list"), items: z.array(z.string()), role: z.literal("caveats").optional() }),
  z.object({ kind: z.literal("code"), text: z.string() }),
  z.object({
    kind: z.literal("table"),
    caption: z.string(),
    columns: z.array(z.object({ title: z.string(), numeric: z.boolean() })),
    rows: z.array(z.object({ cells: z.array(z.string()), strong: z.boolean(), best: z.array(z.int()) })),
    links: z.array(z.tuple([z.string(), z.string()])).describe("A cell's text, and the address of its trials"),
  }),
  z.object({
    kind: z.literal("figure"),
    chart: z.string().describe("The kind of figure, such as heat-map"),
    id: z.string(),
    title: z.string(),
    caption: z.string(),
    svg: z.string(),
  }),
]);
export type OverviewPiece = z.infer<typeof pieceSchema>;

/** A report as the dashboard lays it out. */
export const overviewSchema = z
  .object({
    provisional: z.boolean(),
    trials: z.int().describe("How many of the search's trials it rests on"),
    sections: z
      .array(z.object({ title: z.string(), pieces: z.array(pieceSchema) }))
      .describe("The first has no title, and holds the answer"),
  })
  .openapi("Overview");
export type Overview = z.infer<typeof overviewSchema>;
