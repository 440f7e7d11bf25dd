import { paramsToJson } from "@sweeplab/core";
import { type Figure, renderFigure } from "@sweeplab/library";
import { reportSweep } from "@sweeplab/library/report";
import { outlineOf } from "@sweeplab/reporter";
import type { Table } from "@sweeplab/reporter/pieces";
import { sweepLink } from "../links.ts";
import type { Overview, OverviewPiece } from "../overview.ts";

type HeatMap = Extract<Figure, { kind: "heat-map" }>;

const RANKING_ROWS = 10;

/** As JSON, so that the service passes it on without reading it. */
export async function overviewOf(sweep: string, options: { db: string }): Promise<string> {
  const findings = await reportSweep(sweep, options);
  const ranking = [findings, ...findings.smallerBudgets].flatMap((verdict) => verdict.ranking);
  const rows = new Map(ranking.map((row) => [row.name, row]));
  const linksIn = (table: Table): [string, string][] =>
    [...new Set(table.rows.flatMap(({ cells }) => cells))].flatMap((label): [string, string][] => {
      const row = rows.get(label);
      return row
        ? [[label, sweepLink(sweep, "trials", { solver: row.solver, params: paramsToJson(row.params), label })]]
        : [];
    });

  const sections: Overview["sections"] = [{ title: "", pieces: [] }];
  // The sweep file has a tab of its own.
  const provenance = { ...findings.provenance, definition: null };
  for (const piece of outlineOf({ ...findings, provenance }, RANKING_ROWS).pieces) {
    const { pieces } = sections.at(-1)!;
    if (piece.kind === "heading") sections.push({ title: piece.text, pieces: [] });
    else if (piece.kind === "table") pieces.push({ ...piece, links: linksIn(piece) });
    else pieces.push(piece.kind === "figure" ? await drawn(piece.figure, sweep) : piece);
  }
  const trials = ranking.reduce((sum, row) => sum + row.trials, 0);
  return JSON.stringify({ provisional: findings.provisional, trials, sections } satisfies Overview);
}

async function drawn(figure: Figure, sweep: string): Promise<OverviewPiece> {
  const { kind, id, title, caption } = figure;
  return { kind: "figure", chart: kind, id, title, caption, svg: await renderFigure(linked(figure, sweep)) };
}

/** Each cell of a heat map leads to its trials. */
function linked(figure: Figure, sweep: string): Figure {
  if (figure.kind === "heat-maps") return { ...figure, panels: figure.panels.map((panel) => withLinks(panel, sweep)) };
  return figure.kind === "heat-map" ? withLinks(figure, sweep) : figure;
}

function withLinks<Drawn extends Pick<HeatMap, "x" | "y" | "cells">>(map: Drawn, sweep: string): Drawn {
  const { x, y } = map;
  const cells = map.cells.map((cell) => {
    const label = `${x.name}=${x.labels[cell.x]}, ${y.name}=${y.labels[cell.y]}`;
    return {
      ...cell,
      href: sweepLink(sweep, "trials", { stage: "search", configurations: cell.configurations.join(","), label }),
    };
  });
  return { ...map, cells };
}
