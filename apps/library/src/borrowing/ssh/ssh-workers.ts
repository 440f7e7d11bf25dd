import { setMaxListeners } from "node:events";
import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { type PendingWorker, ServiceError } from "@sweeplab/core";
import { unlessUnavailable } from "@sweeplab/queue";
import type { Borrower, WorkerSource } from "../worker-source.ts";
import { BorrowedHost } from "./borrowed-host.ts";
import type { WorkerBuild } from "./build-files.ts";
import type { Failure } from "./failures.ts";
import { readHosts, type SshHost } from "./hosts.ts";

/** The build puts it beside every entry point. */
const WORKER_BUILD = new URL("./ssh-worker.json", import.meta.url);

const CHECK_MS = 1000;

/** A worker on each of the hosts that `--ssh` names. */
export class SshWorkers implements WorkerSource {
  readonly needsOpenPort = false;
  readonly sparesThisHost = false;
  private readonly hosts: BorrowedHost[];
  /** By a host's identity: the name under which all its cores are used. */
  private readonly names = new Map<string, string>();
  private isSupplying = false;

  constructor(hosts: unknown) {
    this.hosts = readHosts(hosts).map((host) => new BorrowedHost(host));
  }

  pending(): PendingWorker[] {
    return this.isSupplying ? this.hosts.flatMap((host) => host.pending) : [];
  }

  async supply(borrower: Borrower, signal: AbortSignal): Promise<void> {
    const { invitation, log } = borrower;
    const build: WorkerBuild = JSON.parse(await readFile(WORKER_BUILD, "utf8"));
    const ending = new AbortController();
    setMaxListeners(0, ending.signal);
    this.isSupplying = true;
    const working = this.hosts.map((one) => {
      const reasonToRefuse = (identity: string): Failure | undefined => this.claim(one.host, identity);
      return one.keepWorking({ build, invitation, reasonToRefuse, log }, ending.signal);
    });
    try {
      await this.watchHosts(borrower, signal);
    } finally {
      this.isSupplying = false;
      ending.abort();
      await Promise.all(working);
    }
  }

  /** Resolves when `signal` aborts. Rejects when the run depends on these hosts, and none is worth waiting for. */
  private async watchHosts(borrower: Borrower, signal: AbortSignal): Promise<void> {
    while (await setTimeout(CHECK_MS, true, { signal }).catch(() => false)) {
      if (borrower.hasOwnCores) continue;
      const workers = await borrower.workers().catch(unlessUnavailable);
      for (const host of this.hosts) host.observe(workers ?? []);
      if (signal.aborted || this.hosts.some(({ lastingProblem }) => lastingProblem === undefined)) continue;
      const lines = this.hosts.map(({ host, lastingProblem }) => `\n  ${host.destination}: ${lastingProblem}`);
      throw new ServiceError(`no host of --ssh can run the trials:${lines.join("")}`);
    }
  }

  /** Two workers that each took all of a host's cores would slow each other down, and distort the trials' times. */
  private claim({ destination, cores }: SshHost, identity: string): Failure | undefined {
    if (cores !== undefined) return undefined;
    const name = this.names.get(identity) ?? destination;
    this.names.set(identity, name);
    if (name === destination) return undefined;
    return { reason: `it is the same host as ${name}, which has a worker already`, needsUser: true };
  }
}
