import { setTimeout } from "node:timers/promises";
import type { PendingWorker } from "@sweeplab/core";
import type { Presence } from "@sweeplab/queue";
import { refusalOf } from "../worker-source.ts";
import type { Failure } from "./failures.ts";
import type { SshHost } from "./hosts.ts";
import { Session, type SessionSettings } from "./session.ts";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;

/** A worker that lasts this long has ended its host's run of failures. */
const STEADY_MS = 30_000;

/** How long a run with no other worker waits for a host: to connect at all, to come back, as from a reboot, and to serve it. */
const PATIENCE_MS = { unreached: 3000, dropped: 180_000, refusing: 10_000 };

export interface HostSettings extends Omit<SessionSettings, "host" | "onJoined"> {
  log(line: string): void;
}

/** Keeps a worker running on one host, and knows why there is none. */
export class BorrowedHost {
  private isConnected = false;
  private hasEverJoined = false;
  private isGivenUp = false;
  /** The latest reason, and since when the host has been failing. */
  private outage: { reason: string; since: number } | undefined;
  private refusal: { reason: string; since: number } | undefined;

  constructor(readonly host: SshHost) {}

  /** Why the host is no longer worth waiting for, if so. It may still come to work. */
  get lastingProblem(): string | undefined {
    if (this.isGivenUp) return this.outage?.reason;
    const problem = this.isConnected ? this.refusal : this.outage;
    const patience = PATIENCE_MS[this.isConnected ? "refusing" : this.hasEverJoined ? "dropped" : "unreached"];
    return problem && performance.now() - problem.since >= patience ? problem.reason : undefined;
  }

  get pending(): PendingWorker[] {
    if (this.isConnected || this.isGivenUp) return [];
    const reason = this.outage ? `trying again: ${this.outage.reason}` : "connecting";
    return [{ label: this.host.destination, count: 1, reason }];
  }

  /** Notes whether its worker, if that is among these, stays away from the run. */
  observe(workers: readonly Presence[]): void {
    const reason = refusalOf(workers.find(({ label }) => label === this.host.destination));
    this.refusal = reason === undefined ? undefined : { reason, since: this.refusal?.since ?? performance.now() };
  }

  /** Resolves when `signal` has aborted and the worker has left, or when only the user can help. */
  async keepWorking(settings: HostSettings, signal: AbortSignal): Promise<void> {
    const log = (text: string): void => settings.log(`ssh ${this.host.destination}: ${text}`);
    for (let retryMs = FIRST_RETRY_MS; !signal.aborted; retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS)) {
      let joinedAt: number | undefined;
      const onJoined = (): void => {
        if (this.outage) log("its worker has joined");
        joinedAt = performance.now();
        this.isConnected = this.hasEverJoined = true;
      };
      const failure = await new Session({ ...settings, host: this.host, onJoined }).run(signal);
      if (signal.aborted) return;
      const isNews = joinedAt !== undefined || this.outage?.reason !== failure.reason;
      if (joinedAt !== undefined && performance.now() - joinedAt >= STEADY_MS) {
        this.outage = undefined;
        retryMs = FIRST_RETRY_MS;
      }
      this.noteFailure(failure);
      if (this.isGivenUp) return log(failure.reason);
      if (isNews) log(`${failure.reason}; trying again`);
      // Hosts that dropped together would otherwise all come back at once, and a jump host refuses too many at once.
      await setTimeout(retryMs * (1 + Math.random() / 2), undefined, { signal }).catch(() => {});
    }
  }

  private noteFailure({ reason, needsUser }: Failure): void {
    this.isConnected = false;
    this.outage = { reason, since: this.outage?.since ?? performance.now() };
    // A host that is starting up may refuse a login, or lack its home folder, for a while.
    this.isGivenUp = needsUser && !this.hasEverJoined;
  }
}
