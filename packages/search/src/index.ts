export { checkSearch, createStrategy } from "./create.ts";
export type { Proposal, SearchScope, SearchSettings, Strategy } from "./strategy.ts";
export { STRATEGY_VERSIONS } from "./versions.ts";
