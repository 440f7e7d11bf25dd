import { availableParallelism } from "node:os";
import { Lookout, type SupervisorOptions } from "@sweeplab/library/service";
import { POOLS } from "../limits.ts";
import type { Jobs } from "../processes/job-process.ts";
import { ProcessPool } from "../processes/pool.ts";
import { Board } from "./board.ts";
import { SharedResults, type Versioned } from "./shared-results.ts";
import { Spool } from "./spool.ts";
import { SupervisorLink } from "./supervisor-link.ts";

/** Of the host's CPUs, for keeping the pages of running sweeps fresh, however many are open. */
const OVERVIEW_SHARE = 0.03;
const OVERVIEWS_KEPT = 50;

type Pools = Record<keyof typeof POOLS, ProcessPool<Jobs>>;

/** All that the routes work with. */
export class Service {
  readonly pools = Object.fromEntries(
    Object.entries(POOLS).map(([kind, limits]) => [kind, new ProcessPool<Jobs>("./job-process.js", limits)]),
  ) as Pools;
  readonly spool = new Spool();
  readonly lookout: Lookout;
  readonly board: Board;
  private readonly overviews = new SharedResults<string>(OVERVIEW_SHARE * availableParallelism(), OVERVIEWS_KEPT);

  private constructor(
    readonly options: SupervisorOptions,
    readonly supervisor: SupervisorLink,
  ) {
    const { db } = options;
    this.lookout = new Lookout(db);
    this.board = new Board(this.lookout, supervisor, (sweep) => this.pools.browsing.call("count", [sweep, { db }]));
  }

  static async open(options: SupervisorOptions, log: (line: string) => void): Promise<Service> {
    const supervisor = new SupervisorLink(options, log);
    await supervisor.open();
    return new Service(options, supervisor);
  }

  /** While a sweep runs, this may be some seconds old. Once it has stopped, it has every trial. */
  async overview(reference: string): Promise<Versioned<string>> {
    const { phase } = this.lookout.one(reference);
    const { done, failed } = await this.board.sweep(reference);
    return this.overviews.get({
      key: `${phase} ${reference}`,
      version: `${phase}-${done}-${failed}`,
      compute: () => this.pools.overviews.call("overview", [reference, { db: this.options.db, figures: true }]),
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.supervisor, ...Object.values(this.pools)].map((processes) => processes.close()));
    await this.spool.close();
    this.lookout.close();
  }
}
