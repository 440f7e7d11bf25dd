// What `sweeplab serve` needs beyond the public API.
export * from "../defaults.ts";
export * from "./browse.ts";
export * from "./lookout.ts";
export * from "./refusal.ts";
export * from "./select.ts";
export * from "./submit.ts";
export * from "./supervisor.ts";
export * from "./upload.ts";
