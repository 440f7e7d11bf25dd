import { ServiceError } from "@sweeplab/core";

/** The database's files were moved, deleted or overwritten. Further writes are still saved, where the message says. */
export class DatabaseDisplaced extends ServiceError {}
