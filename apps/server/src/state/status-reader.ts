import type { SweepStatus } from "@sweeplab/library";
import pLimit from "p-limit";
import type { WithCpuTime } from "../processes/job-process.ts";
import type { Fleet, Sweep, SweepPage, SweepPageQuery } from "../schemas.ts";
import { fleetOf } from "./fleet.ts";
import { SharedResults } from "./shared-results.ts";
import type { SupervisorClient } from "./supervisor-client.ts";
import type { SweepRecord, SweepRecords } from "./sweep-records.ts";

const COUNTING_SHARE = 0.01;
const COUNTS_KEPT = 10_000;

/** One list may need hundreds of counts, which would fill their pool's queue and be refused. */
const COUNTS_AT_ONCE = 2;

/** The state of every sweep and worker. It reads what runs have recorded, and leaves counting trials to a job. */
export class StatusReader {
  private readonly counts = new SharedResults<SweepStatus[]>(COUNTING_SHARE, COUNTS_KEPT);
  private readonly limited = pLimit(COUNTS_AT_ONCE);

  constructor(
    private readonly records: SweepRecords,
    private readonly supervisor: SupervisorClient,
    private readonly count: (reference: string) => Promise<WithCpuTime<SweepStatus[]>>,
  ) {}

  /** Newest first. */
  sweeps(): Promise<Sweep[]> {
    return Promise.all(this.records.all().map((record) => this.describe(record)));
  }

  async page({ name, id, limit, offset }: SweepPageQuery): Promise<SweepPage> {
    const all = this.records.all();
    const running = all.filter(({ status }) => status.state === "running");
    const matching = [...new Set([...running, ...all])].filter(
      (one) => one.status.name.toLowerCase().includes(name.toLowerCase()) && (id === undefined || one.id === id),
    );
    const sweeps = await Promise.all(matching.slice(offset, offset + limit).map((record) => this.describe(record)));
    return { sweeps, matching: matching.length, total: all.length, running: running.length };
  }

  async sweep(reference: string): Promise<Sweep> {
    return this.describe(this.records.one(reference));
  }

  /** Everyone on the service's queue, and the workers of sweeps that commands are running. */
  fleet(): Omit<Fleet, "usesRedis"> {
    const { workers, trouble } = this.supervisor.latest;
    const sweeps = this.records.all().map(({ status }) => status);
    return { ...fleetOf(workers, sweeps), trouble };
  }

  private async describe(record: SweepRecord): Promise<Sweep> {
    const { id, objective, objectives, updatedAt } = record;
    const status = await this.counted(record);
    const { running, faults } = this.supervisor.latest;
    const isRunning = status.state === "running";
    const runBy = isRunning ? (running.includes(status.name) ? "service" : "command") : null;
    const fault = faults.flatMap(([sweep, message]) => (sweep === status.name && !isRunning ? message : []));
    const obstacles = [...fault, ...status.obstacles].map((message) => this.records.withoutFolder(message));
    return { ...status, id, objective, objectives, updatedAt, runBy, obstacles };
  }

  /** Adds exact counts and causes of failure. It waits for them only once a sweep has crashed, or stopped with failures. */
  private async counted({ status, phase, isCurrent, wasExact }: SweepRecord): Promise<SweepStatus> {
    if (isCurrent && status.failed === 0) return status;
    const isRunning = status.state === "running";
    const request = {
      key: `${phase} ${status.name}`,
      version: String(isRunning ? status.failed : this.records.newestAttempt()),
      compute: () => this.limited(this.count, `${status.name}@${status.revision}`),
    };
    const mustWait = !isRunning && (!wasExact || status.failed > 0);
    const [exact] = (mustWait ? await this.counts.get(request) : this.counts.peek(request))?.value ?? [];
    if (!exact) return status;
    const { planned, done, failed, pruned } = isCurrent ? status : exact;
    return { ...status, planned, done, failed, pruned, failures: exact.failures };
  }
}
