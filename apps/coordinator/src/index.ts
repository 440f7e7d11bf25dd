export { checkHost, checkVersions, manifestOf } from "./manifest.ts";
export { recordedStatus, type SweepStatus, statusOf } from "./monitor/status.ts";
export { type Draft, draftSweep, type SweepSource } from "./planning/draft.ts";
export { type LanePreview, previewLanes } from "./planning/preview.ts";
export { register, reopen } from "./planning/register.ts";
export { Run, type RunSettings } from "./run.ts";
export { checkSearches, type SearchCheck } from "./search-check.ts";
export { TimeLimit } from "./time-limit.ts";
