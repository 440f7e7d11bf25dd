import { readdirSync } from "node:fs";
import { readProcFile } from "@sweeplab/processes";
import { type Client, tokenIn } from "@sweeplab/server/client";
import { cpuSecondsOf, endedChildrenCpuSecondsOf } from "../../process-use.ts";
import { clientOf, submit } from "../../service.ts";
import { smallSweep } from "./workloads/inputs.ts";

const peakOf = (pid: number): number => Number(/^VmHWM:\s+(\d+)/m.exec(readProcFile(`${pid}/status`))?.[1]) / 1024;

/** A running `sweeplab serve`, and what its processes have used, without its solvers'. */
export class Service {
  readonly client: Client;
  readonly url: string;
  readonly token: string;

  constructor(
    link: URL,
    private readonly pid: number,
  ) {
    this.client = clientOf(link);
    this.url = link.origin;
    this.token = tokenIn(link)!;
  }

  /** Starts each kind of its processes, so that no route is charged for that. */
  async warmUp(): Promise<void> {
    const { client } = this;
    await submit(client, JSON.stringify({ ...smallSweep(0), name: "first" }));
    await this.ended("first");
    for (const route of ["results", "overview", "report"] as const)
      await client.get(`/sweeps/{sweep}/${route}`, { path: { sweep: "first" } });
    await (await client.send("get", "/trials/{trial}/gantt", { path: { trial: 1 } })).arrayBuffer();
    await client.post("/query", { body: { sql: "SELECT 1" } });
  }

  /** A sweep's events end when it does. */
  async ended(sweep: string): Promise<void> {
    await (await this.client.send("get", "/sweeps/{sweep}/events", { path: { sweep } })).arrayBuffer();
  }

  cpuSeconds(): number {
    return this.processes().reduce((sum, pid) => sum + cpuSecondsOf(pid), endedChildrenCpuSecondsOf(this.pid));
  }

  peakMegabytes(): number {
    return Math.max(...this.processes().map(peakOf));
  }

  private processes(): number[] {
    const isChild = (other: number): boolean => readProcFile(`${other}/status`).includes(`\nPPid:\t${this.pid}\n`);
    return [this.pid, ...readdirSync("/proc").map(Number).filter(isChild)];
  }
}
