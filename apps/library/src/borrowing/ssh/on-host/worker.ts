// The worker on an SSH host. Its standard input and output are its only link to the run, and it ends when they do.
import { hostname, networkInterfaces } from "node:os";
import { hashData, messageOf } from "@sweeplab/core";
import { RedisBroker } from "@sweeplab/queue/redis";
import { defaultCores } from "../../../defaults.ts";
import { createWorker } from "../../../running/local-worker.ts";
import { type Message, stageLine } from "../protocol.ts";
import { Tunnel } from "../tunnel.ts";

/** Solver processes end themselves when their worker has gone, so it need not wait long for anything. */
const LEAVING_MS = 2000;

const leaving = new AbortController();

function leave(): void {
  leaving.abort();
  setTimeout(() => process.exit(), LEAVING_MS);
}

async function work({ invitation, label, cores = defaultCores() }: Message & { kind: "invite" }): Promise<void> {
  const broker = await RedisBroker.connect(invitation.redis, () => tunnel.connect());
  let hasJoined = false;
  const onBeat = (): void => {
    if (!hasJoined) tunnel.send({ kind: "joined" });
    hasJoined = true;
  };
  // The run learns of refusals and faults from the worker's heartbeats, and tells the user.
  const worker = createWorker(broker, { cores, label, owner: invitation.owner, allowCode: true, onBeat, log() {} });
  leaving.signal.addEventListener("abort", () => worker.stop(0));
  if (!leaving.signal.aborted) await worker.run();
}

/** Tells two names of one host from two hosts. Clones and containers can share a host name, but not all the rest. */
function identity(): string {
  const sshPort = process.env.SSH_CONNECTION?.split(" ")[3];
  return hashData([hostname(), JSON.stringify(networkInterfaces()), sshPort ?? ""]);
}

process.stdout.write(stageLine("started", identity()));
const tunnel = new Tunnel(process.stdin, process.stdout, {
  onMessage(message) {
    if (message.kind !== "invite") return leave();
    work(message).then(
      () => process.exit(),
      (error: unknown) => process.stderr.write(`${messageOf(error)}\n`, () => process.exit(1)),
    );
  },
  onEnd: leave,
});
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, leave);
