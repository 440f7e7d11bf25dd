import type { PendingWorker, Plan, Progress } from "@sweeplab/core";
import type { Presence } from "@sweeplab/queue";
import type { Invitation } from "./invitation.ts";

/** What a source of workers is told about the run that borrows them. */
export interface Borrower {
  /** The URL is the one by which this host reaches Redis. */
  invitation: Invitation;
  /** Whether this host runs trials too. */
  hasOwnCores: boolean;
  sweep: string;
  plan: Plan;
  /** The database's real path. With `sweep` it identifies the run across restarts. */
  database: string;
  /** At most this many trials are still to finish, the running ones included. */
  trialsLeft(): number;
  /** The latest; undefined before the run has begun. */
  progress(): Progress | undefined;
  /** The connected workers that hold its invitation. Throws `QueueUnavailable` while Redis is away. */
  workers(): Promise<Presence[]>;
  log(line: string): void;
}

/** A way to start workers on other hosts. Its constructor checks the user's options, before anything is stored. */
export interface WorkerSource {
  /** Whether its workers connect to Redis over the network. Otherwise a private Redis listens on loopback alone. */
  readonly needsOpenPort: boolean;
  /** Whether this host should run no trials unless `--cores` asks for them, as on a login node. */
  readonly sparesThisHost: boolean;
  /**
   * Keeps workers running until `signal` aborts, and resolves when it has ended them. It is called only once there is
   * work. It rejects, also after ending them, when it can get no worker at all.
   */
  supply(borrower: Borrower, signal: AbortSignal): Promise<void>;
  /** The workers that have been asked for and are not connected. */
  pending(): PendingWorker[];
}

/** Why a borrowed worker stays away from its run, if it does. Refusing the run's probes counts, since they come first. */
export const refusalOf = (worker: Presence | undefined): string | undefined => Object.values(worker?.refusals ?? {})[0];
