import type { Figure } from "@sweeplab/library";
import { firstLookAtSweep, reportSweep } from "@sweeplab/library/report";
import { outlineOf, searchSummaries, winnersOf } from "@sweeplab/reporter";
import type { Overview } from "../overview.ts";

const RANKING_ROWS = 10;

/** As JSON, so that the service passes it on without reading it. */
export async function overviewOf(sweep: string, { db }: { db: string }): Promise<string> {
  const findings = await reportSweep(sweep, { db, bySize: true, everyLine: true });
  const sections: Overview["sections"] = [{ title: "", pieces: [] }];
  // The sweep file has a tab of its own.
  const provenance = { ...findings.provenance, definition: null };
  for (const piece of outlineOf({ ...findings, provenance, figures: [] }, RANKING_ROWS).pieces) {
    if (piece.kind === "heading") sections.push({ title: piece.text, pieces: [] });
    else if (piece.kind !== "figure") sections.at(-1)!.pieces.push(piece);
  }
  const ranking = [findings, ...findings.smallerBudgets].flatMap((verdict) => verdict.ranking);
  return JSON.stringify({
    provisional: findings.provisional,
    trials: ranking.reduce((sum, row) => sum + row.trials, 0),
    isByGroup: findings.groupAnswer !== null,
    sections,
    figures: findings.figures.map(withoutIds),
    searches: searchSummaries(findings),
    winners: winnersOf(findings),
  } satisfies Overview);
}

/** An overview from a sample of a search's configurations. Null for a grid. */
export async function firstLookOf(sweep: string, options: { db: string }): Promise<string | null> {
  const look = await firstLookAtSweep(sweep, options);
  if (!look) return null;
  const { configurations: sample, ...shown } = look;
  return JSON.stringify({
    provisional: false,
    trials: 0,
    sample,
    isByGroup: false,
    sections: [],
    winners: [],
    ...shown,
  } satisfies Overview);
}

/** A heat map lists every configuration of a search, which the page has no use for. */
function withoutIds(figure: Figure): Figure {
  if (figure.kind !== "heat-map") return figure;
  return { ...figure, cells: figure.cells.map((cell) => ({ ...cell, configurations: [] })) };
}
