// Views whose names start with "_" are building blocks, and may change between releases.
// Every migration makes all views anew, so a change to one needs a migration too, if only an empty one.
import type { SQLiteView } from "drizzle-orm/sqlite-core";
import { frontView } from "./front.ts";
import { fullRankingView, rankingView } from "./ranking.ts";
import { attemptsView, historyView, resultsView, revisionsView } from "./results.ts";
import { stepsView } from "./steps.ts";
import { cellsView, summaryView } from "./summary.ts";
import { sweepsView, talliesView } from "./tallies.ts";

export const PUBLIC_VIEWS: SQLiteView[] = [
  resultsView,
  summaryView,
  rankingView,
  sweepsView,
  historyView,
  stepsView,
  frontView,
];

export const VIEWS: SQLiteView[] = [
  revisionsView,
  attemptsView,
  talliesView,
  cellsView,
  fullRankingView,
  ...PUBLIC_VIEWS,
];
