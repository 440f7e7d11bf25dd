export { allottedCores as defaultCores } from "@sweeplab/processes";

export const DEFAULT_DATABASE = "sweeplab.db";
