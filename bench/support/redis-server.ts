import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import getPort from "get-port";
import { Redis } from "ioredis";

/** A throwaway Redis on loopback, for tests and benchmarks. It keeps nothing on disk unless `settings` say so. */
export class RedisServer {
  private readonly folder = mkdtempSync(join(tmpdir(), "sweeplab-redis-"));
  private process: ChildProcess | undefined;

  private constructor(
    readonly port: number,
    private readonly settings: string[],
    /** Put before the command, such as `ip netns exec NAME`. */
    private readonly prefix: string[],
  ) {}

  static async start(settings: string[] = [], prefix: string[] = []): Promise<RedisServer> {
    const server = new RedisServer(await getPort(), settings, prefix);
    await server.restart();
    return server;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  /** Kills it without warning, if it runs, and starts it again on the same port. */
  async restart(): Promise<void> {
    await this.kill();
    const own = ["--port", String(this.port), "--bind", "127.0.0.1", "--save", "", "--unixsocket", this.socket];
    const [program = "", ...args] = [...this.prefix, "redis-server", ...own, ...this.settings];
    const started = spawn(program, args, { cwd: this.folder, stdio: ["ignore", "pipe", "inherit"] });
    this.process = started;
    let log = "";
    await new Promise<void>((resolve, reject) => {
      started.stdout.on("data", (chunk) => {
        log += chunk;
        if (/ready to accept connections/i.test(log)) resolve();
      });
      started.on("error", reject).on("exit", () => reject(new Error(`Redis did not start: ${log}`)));
    });
  }

  /** One command, over a socket file that works whatever has been done to the network. */
  async call(command: string, ...args: (string | number)[]): Promise<unknown> {
    const client = new Redis({ path: this.socket });
    try {
      return await client.call(command, ...args);
    } finally {
      client.disconnect();
    }
  }

  signal(signal: NodeJS.Signals): void {
    this.process?.kill(signal);
  }

  async kill(): Promise<void> {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
    this.process = undefined;
  }

  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private get socket(): string {
    return join(this.folder, "redis.sock");
  }
}
