// The Redis broker is a separate entry, "@sweeplab/queue/redis", so that runs without Redis never load its clients.
export * from "./broker.ts";
export * from "./file-calls.ts";
export * from "./in-process.ts";
export * from "./messages.ts";
