export { allottedBytes, allottedCores } from "./allotment.ts";
export * from "./environment.ts";
export * from "./output-file.ts";
export * from "./portable.ts";
export { readProcFile, residentBytes } from "./proc.ts";
export * from "./process-tree.ts";
export * from "./remove-tree.ts";
export * from "./scratch.ts";
