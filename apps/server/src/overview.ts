import type { Piece, Table } from "@sweeplab/reporter/pieces";

type Chart = Extract<Piece, { kind: "figure" }>["figure"]["kind"];

export type OverviewPiece =
  | Exclude<Piece, { kind: "figure" | "table" | "heading" }>
  | (Table & { /** By a cell's text: where its configuration's trials are. */ links: [string, string][] })
  | { kind: "figure"; chart: Chart; id: string; title: string; caption: string; svg: string };

/** A report as the dashboard lays it out. */
export interface Overview {
  provisional: boolean;
  /** How many of the search's trials it rests on. */
  trials: number;
  /** The first has no title, and holds the answer. */
  sections: { title: string; pieces: OverviewPiece[] }[];
}
