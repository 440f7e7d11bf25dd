import { POOLS } from "../limits.ts";
import type { Jobs } from "../processes/job-process.ts";
import { ProcessPool } from "../processes/pool.ts";
import type { SupervisorOptions } from "../processes/supervisor.ts";
import { stillRunning } from "../refusal.ts";
import { BodyFiles } from "./body-files.ts";
import { Overviews } from "./overviews.ts";
import { StatusReader } from "./status-reader.ts";
import { SupervisorClient } from "./supervisor-client.ts";
import { SweepActions } from "./sweep-actions.ts";
import { SweepRecords } from "./sweep-records.ts";
import { TempFolders } from "./temp-folders.ts";

type Pools = Record<keyof typeof POOLS, ProcessPool<Jobs>>;

/** All that the routes work with. */
export class Service {
  private readonly tempFolders = new TempFolders();
  readonly pools = Object.fromEntries(
    Object.entries(POOLS).map(([kind, limits]) => [
      kind,
      new ProcessPool<Jobs>("./job-process.js", limits, this.tempFolders),
    ]),
  ) as Pools;
  readonly bodyFiles = new BodyFiles(this.tempFolders);
  readonly records: SweepRecords;
  readonly statuses: StatusReader;
  readonly actions: SweepActions;
  readonly overviews: Overviews;

  private constructor(
    readonly options: SupervisorOptions,
    readonly supervisor: SupervisorClient,
  ) {
    const { db } = options;
    this.records = new SweepRecords(db);
    this.actions = new SweepActions(this.records, options);
    this.statuses = new StatusReader(this.records, supervisor, (sweep) =>
      this.pools.browsing.call("count", [sweep, { db }]),
    );
    this.overviews = new Overviews(db, this.records, this.statuses, {
      analyse: (sweep) => this.pools.overviews.call("overview", [sweep, { db }]),
      firstLook: (sweep) => this.pools.browsing.call("firstLookOf", [sweep, { db }]),
    });
  }

  static async open(options: SupervisorOptions, log: (line: string) => void): Promise<Service> {
    const supervisor = new SupervisorClient(options, log);
    await supervisor.open();
    try {
      return new Service(options, supervisor);
    } catch (error) {
      await supervisor.close();
      throw error;
    }
  }

  /** Throws if the sweep is running. It first waits for a run that has just ended to release its lock. */
  async checkAtRest(sweep: string): Promise<void> {
    await this.supervisor.send({ action: "await release", sweep });
    if (this.records.one(sweep).status.state === "running") throw stillRunning(sweep);
  }

  async close(): Promise<void> {
    this.overviews.close();
    await Promise.all([this.supervisor, ...Object.values(this.pools)].map((processes) => processes.close()));
    await this.tempFolders.close();
    this.records.close();
  }
}
