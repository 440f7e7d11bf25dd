import { setTimeout } from "node:timers/promises";
import { messageOf } from "@sweeplab/core";
import { ProcessPool } from "../processes/pool.ts";
import type { SupervisorOptions, SupervisorState } from "../processes/supervisor.ts";
import type { SupervisorApi, SupervisorCommand } from "../processes/supervisor-process.ts";

const POLL_MS = 1000;
const CLOSING_MS = 8000;

/** The service's end of the supervisor's process: it sends commands, and keeps the latest state. */
export class SupervisorClient {
  latest: SupervisorState = { running: [], faults: [], workers: [] };
  /** Why the process is not working. It is started again every second. */
  failure: string | undefined;
  private readonly closing = new AbortController();
  private readonly process = new ProcessPool<SupervisorApi>("./supervisor-process.js", {
    job: "coordinating",
    processes: 1,
    seconds: Infinity,
    memoryBytes: Infinity,
  });

  constructor(
    private readonly options: SupervisorOptions,
    private readonly log: (line: string) => void,
  ) {}

  /** Throws if the database or Redis cannot be used. */
  async open(): Promise<void> {
    await this.send({ action: "poll" }).catch(async (error: unknown) => {
      await this.process.close();
      throw error;
    });
    void this.keepPolling();
  }

  async send(command: SupervisorCommand): Promise<void> {
    this.latest = await this.process.call("execute", [this.options, command]);
  }

  /** Killing the process loses nothing that is stored, so it gets only so long to end its runs in order. */
  async close(): Promise<void> {
    this.closing.abort();
    const closed = this.send({ action: "close" }).catch((error: unknown) => this.log(messageOf(error)));
    await Promise.race([closed, setTimeout(CLOSING_MS, undefined, { ref: false })]);
    await this.process.close();
  }

  private async keepPolling(): Promise<void> {
    const { signal } = this.closing;
    while (await setTimeout(POLL_MS, true, { signal }).catch(() => false)) {
      const failure = await this.send({ action: "poll" }).then(() => undefined, messageOf);
      if (failure !== undefined && failure !== this.failure) this.log(`${failure}; starting it again`);
      this.failure = failure;
    }
  }
}
