// Users query the views, in views/. These tables may change between releases.
// No id is ever given out twice. The two largest tables ensure that by keeping their newest row (see removal.ts).
export * from "./attempts.ts";
export * from "./content.ts";
export * from "./files.ts";
export * from "./live.ts";
export * from "./requests.ts";
export * from "./sweeps.ts";
