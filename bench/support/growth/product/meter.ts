import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { inspect } from "node:util";
import type * as Library from "@sweeplab/library";
import type { CallOptions, Client, Input, Method, Route, SweepUpload } from "@sweeplab/server/client";
import { builtCli } from "../../command.ts";
import { endedChildrenCpuSecondsOf } from "../../process-use.ts";
import { cpuSeconds } from "../../stopwatch.ts";
import type { Service } from "./service.ts";

export const KINDS = ["command", "function", "route"] as const;
export type Kind = (typeof KINDS)[number];

/** What one case took. */
export interface Use {
  kind: Kind;
  /** The commands, exported functions or routes that it uses, such as "run", "runSweep" or "POST /sweeps". */
  covers: string[];
  name: string;
  seconds: number;
  megabytes?: number;
}

/** Writes its inputs into the current folder, at a scale of 1 or 10, and takes the same cases at either. */
export type Workload = (meter: Meter, scale: number) => Promise<void>;

type Functions = {
  [Name in keyof typeof Library as (typeof Library)[Name] extends (...args: never[]) => unknown
    ? Name
    : never]: (typeof Library)[Name];
};

type Call<M extends Method, R> = Input<M, R> & CallOptions;

/** Preloaded into a command, to learn its peak memory in kB. `maxRSS` would include the process that started it. */
const REPORT_PEAK = `data:text/javascript,import { readFileSync } from "node:fs";
  process.on("exit", () => console.error(parseInt(readFileSync("/proc/self/status", "utf8").split("VmHWM:")[1])));`;

/** The kernel counts CPU time in hundredths of a second, so routes that take less are called this often. */
const QUICK_CALLS = 20;

const EVENTS = "GET /sweeps/{sweep}/events";

const brief = (value: unknown): string =>
  (typeof value === "string" ? value : inspect(value, { breakLength: Infinity, compact: true, depth: 1 })).slice(0, 70);

const routeOf = (method: Method, route: string): string => `${method.toUpperCase()} ${route}`;

/** Runs commands, library calls and requests one at a time, and records the CPU time of each. */
export class Meter {
  readonly uses: Use[] = [];

  constructor(
    /** For what is only preparation, and is not timed. */
    readonly library: typeof Library,
    private readonly service: Service,
  ) {}

  /** The time includes start-up and solver processes. A command `beside` it counts too, and is stopped at its end. */
  async command(line: string, beside?: string): Promise<void> {
    const lines = beside ? [line, beside] : [line];
    const before = endedChildrenCpuSecondsOf(process.pid);
    const main = this.peakOf(line);
    const peaks = await Promise.all(beside ? [main, this.peakOf(beside, main)] : [main]);
    this.uses.push({
      kind: "command",
      covers: lines.map((line) => line.split(" ")[0]!),
      name: lines.join(" & "),
      seconds: endedChildrenCpuSecondsOf(process.pid) - before,
      megabytes: Math.max(...peaks),
    });
  }

  async commands(...lines: string[]): Promise<void> {
    for (const line of lines) await this.command(line);
  }

  /** The time includes solver processes, but no start-up. */
  call<Name extends keyof Functions>(
    name: Name,
    ...args: Parameters<Functions[Name]>
  ): Promise<Awaited<ReturnType<Functions[Name]>>> {
    const called = this.library[name] as (...args: unknown[]) => never;
    return this.calls([name], args.map(brief).join(", "), () => called(...args));
  }

  /** One case that calls these functions in its own way. */
  async calls<Value>(names: (keyof Functions)[], note: string, work: () => Value): Promise<Awaited<Value>> {
    let value: Awaited<Value> | undefined;
    const before = endedChildrenCpuSecondsOf(process.pid);
    const own = await cpuSeconds(async () => (value = await work()));
    const seconds = own + endedChildrenCpuSecondsOf(process.pid) - before;
    this.uses.push({ kind: "function", covers: names, name: `${names.join(", ")} (${note})`, seconds });
    return value!;
  }

  /** The answer is read and dropped. */
  request<M extends Method, R extends Route<M>>(method: M, route: R, input: Call<M, R>, times = 1): Promise<void> {
    const note = [...Object.values(input as object).map(brief), ...(times > 1 ? [`${times} times`] : [])].join(" ");
    return this.requests([routeOf(method, route)], note, async (client) => {
      for (let call = 0; call < times; call++) await (await client.send(method, route, input)).arrayBuffer();
    });
  }

  get<R extends Route<"get">>(route: R, input: Call<"get", R>): Promise<void> {
    return this.request("get", route, input);
  }

  getOften<R extends Route<"get">>(route: R, input: Call<"get", R>): Promise<void> {
    return this.request("get", route, input, QUICK_CALLS);
  }

  /** A request that starts a run, until that ends. */
  start<R extends Route<"post">>(route: R, input: Call<"post", R> & { path: { sweep: string } }): Promise<void> {
    return this.requests([routeOf("post", route), EVENTS], input.path.sweep, async (client) => {
      await client.post(route, input);
      await this.service.ended(input.path.sweep);
    });
  }

  /** Submits sweeps, and waits for their ends. */
  submit(...uploads: SweepUpload[]): Promise<void> {
    return this.requests(["POST /sweeps", EVENTS], `${uploads.length} like ${uploads[0]!.fileName}`, async (client) => {
      const names: string[] = [];
      for (const upload of uploads) names.push((await client.upload("/sweeps", upload)).name);
      for (const name of names) await this.service.ended(name);
    });
  }

  /** One case that uses these routes in its own way. */
  async requests(routes: string[], note: string, work: (client: Client) => Promise<unknown>): Promise<void> {
    // After a library call that blocked for long, the client has yet to notice that the service closed its connection.
    await setTimeout(10);
    const before = this.service.cpuSeconds();
    await work(this.service.client);
    const seconds = this.service.cpuSeconds() - before;
    this.uses.push({ kind: "route", covers: routes, name: `${routes[0]} ${note}`, seconds });
  }

  /** The number of a sweep's last stored trial. */
  async trialOf(sweep: string): Promise<number> {
    const [row] = await this.library.query(`SELECT max(trial) AS trial FROM results WHERE sweep = '${sweep}'`);
    return Number(row!.trial);
  }

  /** In MB. A final `--server` gets the service's address. */
  private async peakOf(line: string, until?: Promise<unknown>): Promise<number> {
    const words = [...line.split(" "), ...(line.endsWith("--server") ? [this.service.url] : [])];
    const command = spawn(process.execPath, ["--import", REPORT_PEAK, builtCli(), ...words], {
      env: { ...process.env, SWEEPLAB_TOKEN: this.service.token },
      stdio: ["ignore", "ignore", "pipe"],
    });
    const stop = (): boolean => command.kill();
    until?.then(stop, stop);
    const [stderr, [status]] = await Promise.all([text(command.stderr), once(command, "exit")]);
    if (status !== 0 && !command.killed) throw new Error(`${line} ended with status ${status}: ${stderr.slice(-500)}`);
    return Number(stderr.trim().split("\n").at(-1)) / 1024;
  }
}
