import type { SearchSettings } from "./strategy.ts";

/**
 * A search resumes by replaying its strategy, so any change to what one proposes or names as finalists needs a higher
 * version here. The contract tests pin each version's output.
 */
export const STRATEGY_VERSIONS: Record<SearchSettings["strategy"], number> = { auto: 1, random: 1, race: 7, tpe: 5 };
