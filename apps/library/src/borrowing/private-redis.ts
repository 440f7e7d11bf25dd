import { spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { ServiceError } from "@sweeplab/core";
import { solverEnvironment } from "@sweeplab/processes";
import getPort from "get-port";

/**
 * Runs Redis until standard input closes, which the kernel does even when this process is killed with -9. The shell
 * lets go of its own output, so that the output ends when Redis does.
 */
const UNTIL_INPUT_ENDS = 'redis-server "$@" 2>&1 & exec >/dev/null 2>&1; read _; kill -9 $!; wait';

const RESTART_MS = 1000;

const HOW_TO_INSTALL =
  "borrowed workers need Redis, and there is no redis-server on the PATH. Without root, install it with " +
  "`conda install -c conda-forge redis-server` (or mamba or micromamba) or `brew install redis`, or look for it with " +
  "`module avail redis`. Or name a running Redis with --redis URL, or use --shard, which needs none";

/** A Redis for one run. It keeps nothing on disk, is restarted if it dies, and never outlives this process. */
export class PrivateRedis {
  private readonly password = randomBytes(24).toString("hex");
  private readonly stopping = new AbortController();
  private restarting: Promise<void> | undefined;

  private constructor(
    private readonly port: number,
    private readonly isOpenToNetwork: boolean,
  ) {}

  static async start({ isOpenToNetwork }: { isOpenToNetwork: boolean }): Promise<PrivateRedis> {
    const redis = new PrivateRedis(await getPort(), isOpenToNetwork);
    redis.restarting = redis.restartAfter(await redis.launch());
    return redis;
  }

  get url(): string {
    return `redis://:${this.password}@127.0.0.1:${this.port}`;
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.restarting;
  }

  private async restartAfter(first: { ended: Promise<unknown> }): Promise<void> {
    const { signal } = this.stopping;
    for (let running: typeof first | undefined = first; ; running = await this.launch().catch(() => undefined)) {
      await running?.ended;
      await setTimeout(RESTART_MS, undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
    }
  }

  /** Resolves when Redis accepts connections. */
  private launch(): Promise<{ ended: Promise<unknown> }> {
    // In a process group of its own, Redis survives Ctrl-C for long enough to hand over the last results.
    const shell = spawn("/bin/sh", ["-c", UNTIL_INPUT_ENDS, "sweeplab-redis", ...this.settings()], {
      cwd: "/",
      env: solverEnvironment(),
      detached: true,
      stdio: ["pipe", "pipe", "ignore"],
    });
    const end = (): void => void shell.stdin.destroy();
    this.stopping.signal.addEventListener("abort", end);
    shell.stdout.on("end", end);
    const ended = once(shell, "close").finally(() => this.stopping.signal.removeEventListener("abort", end));
    return new Promise((resolve, reject) => {
      let log = "";
      shell.stdout.setEncoding("utf8").on("data", (text: string) => {
        log = (log + text).slice(-2000);
        if (/ready to accept connections/i.test(log)) resolve({ ended });
      });
      ended.then(() => reject(explainFailure(log)), reject);
    });
  }

  private settings(): string[] {
    // Redis takes a password's SHA-256 in place of the password (see ACL SETUSER), and that is safe in a process list.
    const digest = createHash("sha256").update(this.password).digest("hex");
    return [
      ...["--port", String(this.port)],
      // A leading "-" makes an address optional, for hosts without IPv6.
      ...["--bind", ...(this.isOpenToNetwork ? ["*", "-::*"] : ["127.0.0.1"])],
      ...["--user", "default", "on", `#${digest}`, "~sweeplab:*", "+@all", "-@dangerous", "+info"],
      // Redis would load a dump.rdb that it found in its folder.
      ...["--save", "", "--dbfilename", `${digest}.rdb`],
    ];
  }
}

function explainFailure(log: string): ServiceError {
  if (/redis-server: (command )?not found/.test(log)) return new ServiceError(HOW_TO_INSTALL);
  const end = log.trim().split("\n").slice(-4).join("\n");
  return new ServiceError(`redis-server did not start; it has to be version 6.2 or later. It said:\n${end}`);
}
