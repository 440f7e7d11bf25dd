export { seedCount } from "./blocks.ts";
export { checkSearch, countsWork, createStrategy, restoreStrategy } from "./create.ts";
export { maxUntold } from "./max-untold.ts";
export type {
  AskedTrial,
  Evidence,
  Hint,
  Observation,
  Proposal,
  SearchPast,
  SearchScope,
  SearchSettings,
  SearchTrial,
  Strategy,
} from "./strategy.ts";
export { STRATEGY_VERSIONS } from "./versions.ts";
