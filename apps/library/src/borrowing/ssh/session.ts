import { pipeline } from "node:stream";
import { dialRedis } from "@sweeplab/queue/tunnelling";
import type { Invitation } from "../invitation.ts";
import type { WorkerBuild } from "./build-files.ts";
import { explainExit, type Failure } from "./failures.ts";
import type { SshHost } from "./hosts.ts";
import { MARK, type Stage } from "./protocol.ts";
import { SshProcess } from "./ssh-process.ts";
import { REMOTE_COMMAND, startScript } from "./start-script.ts";
import { Tunnel } from "./tunnel.ts";

/** For logging in, and for receiving the build, which is about a megabyte. */
const LOGIN_SECONDS = 30;
const COPY_SECONDS = 120;

/** How long ssh gets to end by itself, after its worker has left or been asked to. */
const ENDING_MS = 3000;

const STAGE_LINE = new RegExp(`\n${MARK} (\\S+) (.*)\n`);
const MAX_LINE_BYTES = 4000;

export interface SessionSettings {
  host: SshHost;
  build: WorkerBuild;
  invitation: Invitation;
  /** Gives the reason why the host with this identity should get no worker, if there is one. */
  reasonToRefuse(identity: string): Failure | undefined;
  onJoined(): void;
}

/** One connection to one host: it starts a worker there, and passes that worker's traffic on to Redis. */
export class Session {
  private readonly ssh: SshProcess;
  private tunnel: Tunnel | undefined;
  private failure: Failure | undefined;
  private deadline: NodeJS.Timeout | undefined;
  private unread = Buffer.alloc(0);

  constructor(private readonly settings: SessionSettings) {
    this.ssh = new SshProcess(settings.host.destination, REMOTE_COMMAND);
  }

  /** Resolves when ssh has ended, with the reason. `signal` asks the worker to leave. */
  async run(signal: AbortSignal): Promise<Failure> {
    const { host, build } = this.settings;
    signal.addEventListener("abort", this.leave);
    this.ssh.output.on("data", this.readLines);
    this.ssh.input.write(startScript(build));
    this.expectAnswer(LOGIN_SECONDS, `see that it is up, and that \`ssh ${host.destination} true\` ends by itself`);
    const exit = await this.ssh.exited;
    signal.removeEventListener("abort", this.leave);
    this.tunnel?.end();
    clearTimeout(this.deadline);
    return this.failure ?? explainExit(host.destination, exit, this.tunnel !== undefined);
  }

  private readonly leave = (): void => {
    this.tunnel?.send({ kind: "leave" });
    this.endAfter(this.tunnel ? ENDING_MS : 0);
  };

  private readonly readLines = (chunk: Buffer): void => {
    this.unread = Buffer.concat([this.unread.subarray(-MAX_LINE_BYTES), chunk]);
    // In Latin-1 each byte is one character.
    const line = STAGE_LINE.exec(this.unread.toString("latin1"));
    if (!line) return;
    this.unread = this.unread.subarray(line.index + line[0].length);
    const [stage, detail] = [line[1] as Stage, Buffer.from(line[2]!, "latin1").toString()];
    if (stage === "started") this.invite(detail);
    else if (stage === "failed") this.fail({ reason: detail, needsUser: true });
    else {
      this.ssh.input.write(this.settings.build.archive);
      this.expectAnswer(COPY_SECONDS, "sweeplab was being copied there, so check the network and the host's disk");
    }
  };

  private invite(identity: string): void {
    const { host, invitation, reasonToRefuse, onJoined } = this.settings;
    const { input, output } = this.ssh;
    clearTimeout(this.deadline);
    output.off("data", this.readLines).pause().unshift(this.unread);
    const refusal = reasonToRefuse(identity);
    if (refusal) {
      this.fail(refusal);
      return;
    }
    this.tunnel = new Tunnel(output, input, {
      onMessage: onJoined,
      // When either side fails the other is closed, and the worker connects again.
      onConnection: (connection) => void pipeline(connection, dialRedis(invitation.redis), connection, () => {}),
      onEnd: (fault) => (fault ? this.fail({ reason: fault, needsUser: false }) : this.endAfter(ENDING_MS)),
    });
    this.tunnel.send({ kind: "invite", invitation, label: host.destination, cores: host.cores });
  }

  private expectAnswer(seconds: number, advice: string): void {
    this.endAfter(1000 * seconds, { reason: `no answer within ${seconds} s; ${advice}`, needsUser: false });
  }

  private endAfter(milliseconds: number, failure?: Failure): void {
    clearTimeout(this.deadline);
    this.deadline = setTimeout(() => this.fail(failure), milliseconds);
  }

  private fail(failure: Failure | undefined): void {
    this.failure ??= failure;
    this.ssh.kill();
  }
}
