import type { Budget, Direction, Params } from "@sweeplab/core";
import type { FailurePredictor } from "@sweeplab/store";
import type { Figure } from "../figures/figure.ts";
import type { FrontFindings } from "../front/front.ts";
import type { Spending } from "../results/spending.ts";
import type { TargetFindings } from "../target/findings.ts";
import type { Comparison } from "./comparison.ts";
import type { Disagreement } from "./conflict.ts";
import type { UnequalEffort } from "./effort.ts";
import type { InstanceMeans } from "./instance-means.ts";
import type { ParameterFindings } from "./parameters.ts";
import type { RankingRow } from "./ranking.ts";
import type { Score } from "./score.ts";
import type { Basis, Standing } from "./standing.ts";

/** Its figures are the ranking's `score`, or the mean where that is a rank; null after a failure or without such trials. */
export interface ConfirmedRow extends RankingRow {
  /** In the search, which picked the finalist for looking good there. */
  optimistic: number | null;
  /** On the same instances as `optimistic`. */
  freshSeeds: number | null;
  /** How many instances those are. A race runs a finalist on only some. */
  comparedInstances: number;
  /** With fresh seeds on all that could be searched on, which is where finalists compare with each other. */
  allSearched: number | null;
  heldOut: number | null;
}

/** The outcome for one budget. */
export interface Verdict {
  budget: Budget;
  /** In plain words: what is best, by how much, how sure, over what scope, and what is unresolved. */
  answer: string[];
  /** The best configuration on the results that were tested; null when there is none. */
  best: { name: string; solver: string; params: Params } | null;
  /** Its name, once it has beaten every other contender. */
  winner: string | null;
  /** Without an `aggregate`, there is no winner where mean and rank disagree. */
  disagreement: Disagreement | null;
  failedConfirmation: Standing["failedConfirmation"];
  /** Null when the configurations spent about the same. */
  unequalEffort: UnequalEffort | null;
  basis: Basis;
  /** `topThree` is how often a shortlisted row stays among the best three when the results are resampled. */
  ranking: (RankingRow & { topThree?: number })[];
  confirmed: ConfirmedRow[];
  /** On the results that were tested. */
  byInstance: InstanceMeans | null;
  /** After a sampled search, each tuned solver's best parameters: the confirmed ones, where there are any. */
  tuned: {
    solver: string;
    params: Params;
    /** Of an irace scenario: the same as its runner gets them. */
    switches?: string;
  }[];
  comparison: Comparison;
}

export interface GroupFindings extends Pick<Verdict, "disagreement" | "failedConfirmation" | "confirmed"> {
  /** The value of each column that was grouped by. */
  group: Record<string, string | number | null>;
  budget: Budget;
  instances: number;
  /** Each solver's best configuration, starting with `best`: on the results that were tested, where it has any. */
  leaders: RankingRow[];
  /** Those that were tested, best first. */
  contenders: RankingRow[];
  /** The names of the contenders that `best` has not beaten. */
  notToldApart: string[];
  best: Verdict["best"];
  winner: string | null;
  basis: Basis;
  comparison: Comparison;
}

export interface Provenance {
  /** Such as "sweeplab 0.1.0", "mqhoa version 1". */
  versions: string[];
  /** The sweep file as written. */
  definition: string | null;
}

/** How `compare` read its file. */
export interface SheetReading {
  /** Headings by what they were taken as: `value`, `solver`, `instance`, `seed` and others. */
  columns: Record<string, string[]>;
  /** What each of several columns of values stands for. */
  across: "solver" | "instance" | "seed" | null;
  ignored: string[];
  where: string[];
  /** How many rows `where` kept. */
  rows: number;
  /** The same in words. */
  text: string;
}

/** Everything a report says, as plain data. The verdict at the top level is the largest budget's. */
export interface Findings extends Verdict {
  name: string;
  metric: { name: string; direction: Direction };
  score: Score;
  /** Whether trials are still missing. */
  provisional: boolean;
  caveats: string[];
  smallerBudgets: Verdict[];
  /** For each budget, from the smallest. */
  groups: GroupFindings[];
  /** What they add up to, in plain words. A report with groups starts with it. */
  groupAnswer: string | null;
  parameters: ParameterFindings[];
  failures: { solver: string; error: string; count: number; predictor?: FailurePredictor | null }[];
  figures: Figure[];
  methods: string;
  provenance: Provenance;
  /** Only with several objectives, unless a `metric` is named. There is then no `best`, and rankings are by the first. */
  front?: FrontFindings;
  /** Only for a search with `spend`. */
  spending?: Spending[];
  /** Only with a `target`. */
  target?: TargetFindings;
  /** Only from `compare`. */
  reading?: SheetReading;
}
