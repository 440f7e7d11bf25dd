// What `sweeplab serve` needs beyond the public API.
export * from "./browse.ts";
export * from "./lookout.ts";
export * from "./refusal.ts";
export * from "./submit.ts";
export * from "./supervisor.ts";
export * from "./upload.ts";
