import { Lookout, type SupervisorOptions } from "@sweeplab/library/service";
import { POOLS } from "../limits.ts";
import type { Jobs } from "../processes/job-process.ts";
import { ProcessPool } from "../processes/pool.ts";
import { Board } from "./board.ts";
import { Overviews } from "./overviews.ts";
import { Spool } from "./spool.ts";
import { SupervisorLink } from "./supervisor-link.ts";

type Pools = Record<keyof typeof POOLS, ProcessPool<Jobs>>;

/** All that the routes work with. */
export class Service {
  readonly pools = Object.fromEntries(
    Object.entries(POOLS).map(([kind, limits]) => [kind, new ProcessPool<Jobs>("./job-process.js", limits)]),
  ) as Pools;
  readonly spool = new Spool();
  readonly lookout: Lookout;
  readonly board: Board;
  readonly overviews: Overviews;

  private constructor(
    readonly options: SupervisorOptions,
    readonly supervisor: SupervisorLink,
  ) {
    const { db } = options;
    this.lookout = new Lookout(db);
    this.board = new Board(this.lookout, supervisor, (sweep) => this.pools.browsing.call("count", [sweep, { db }]));
    this.overviews = new Overviews(db, this.lookout, this.board, (sweep) =>
      this.pools.overviews.call("overview", [sweep, { db }]),
    );
  }

  static async open(options: SupervisorOptions, log: (line: string) => void): Promise<Service> {
    const supervisor = new SupervisorLink(options, log);
    await supervisor.open();
    return new Service(options, supervisor);
  }

  async close(): Promise<void> {
    this.overviews.close();
    await Promise.all([this.supervisor, ...Object.values(this.pools)].map((processes) => processes.close()));
    await this.spool.close();
    this.lookout.close();
  }
}
