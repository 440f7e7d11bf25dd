import { type SearchSummary, searchSummaries } from "./documents/search-summary.ts";
import type { Figure } from "./figures/figure.ts";
import { analyse, findingsOf } from "./findings/analysis.ts";
import { frontFindings, readObjectives } from "./front/findings.ts";
import { readResults, type StoredSweep } from "./results/from-store.ts";
import { sampleOfSearch } from "./results/sample.ts";

export interface FirstLook {
  /** How many configurations it rests on. */
  configurations: number;
  figures: Figure[];
  searches: SearchSummary[];
}

const NO_PROVENANCE = { versions: [], definition: null };

/**
 * What can be shown of a large search in a second, while all of it is analysed: the leaders, and the figures that a
 * sample gives fairly. It has no verdicts. Undefined for a grid.
 */
export function firstLookAt(whole: StoredSweep): FirstLook | undefined {
  const { store, revision } = whole;
  if (revision.plan.search.strategy === "grid") return undefined;
  const options = { depth: "first look", everyLine: true } as const;
  const findings = store.read(() => {
    const sweep = { ...whole, only: sampleOfSearch(whole) };
    return revision.plan.objective.others
      ? frontFindings(readObjectives(sweep, {}), NO_PROVENANCE, { ...options, isScoredByProblem: false })
      : findingsOf(analyse(readResults(sweep, {})), NO_PROVENANCE, options);
  });
  return {
    configurations: findings.ranking.length,
    figures: findings.figures.filter(({ kind }) => ["front", "parallel", "slices"].includes(kind)),
    searches: searchSummaries(findings).map((one) => ({
      ...one,
      headlines: one.headlines.slice(0, 1),
      importance: "",
    })),
  };
}
