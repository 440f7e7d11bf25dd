import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { resolve } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { InputError, ServiceError } from "@sweeplab/core";
import { DEFAULT_DATABASE, defaultCores } from "@sweeplab/library/internal";
import { createApp } from "./app.ts";
import { MAX_HEADER_BYTES } from "./limits.ts";
import type { SupervisorOptions } from "./processes/supervisor.ts";
import { Service } from "./state/service.ts";

export interface ServeOptions extends Partial<SupervisorOptions> {
  host: string;
  /** 0 picks a free one. */
  port: number;
  /** Default: a random one. */
  token?: string;
  log(line: string): void;
}

export interface RunningService {
  url: string;
  token: string;
  /** Interrupts the running sweeps, which carry on at the next start. */
  close(): Promise<void>;
}

export async function serve(options: ServeOptions): Promise<RunningService> {
  const {
    host,
    port,
    log,
    redis,
    gpus,
    memory,
    db = DEFAULT_DATABASE,
    cores = defaultCores(),
    allowCode = false,
  } = options;
  const { token = randomBytes(24).toString("base64url") } = options;
  if (!/^[!-~]+$/.test(token)) {
    throw new InputError("SWEEPLAB_TOKEN has to fit in a header: use ASCII letters, digits and signs, without spaces");
  }
  // The port comes first, so that a service which cannot listen starts no sweep.
  const server = await listen(host, port);
  const stopListening = (): void => void server.close().closeAllConnections();
  const opening = Service.open({ db: resolve(db), redis, cores, gpus, memory, allowCode }, log);
  const app = opening.then((service) => createApp(service, token, log));
  server.on(
    "request",
    getRequestListener(async (request, env) => {
      // The adapter makes the signal when it is first read, and it would miss a client that has left by then.
      void request.signal;
      return (await app).fetch(request, env);
    }),
  );
  await app.catch((error: unknown) => {
    stopListening();
    throw error;
  });

  // This process only reads, so an error that escapes from one request has harmed nothing that the others need.
  const logBug = (error: unknown): void => log(`sweeplab has hit a bug: ${Object(error).stack ?? error}`);
  process.on("uncaughtException", logBug);

  const { address, port: bound } = server.address() as AddressInfo;
  const reachable = address === "0.0.0.0" || address === "::" ? "localhost" : host;
  return {
    url: `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${bound}/`,
    token,
    async close() {
      stopListening();
      await (await opening).close();
      process.off("uncaughtException", logBug);
    },
  };
}

async function listen(host: string, port: number): Promise<Server> {
  // Node would take an empty host for every interface.
  if (host.trim() === "") throw new InputError("--host is empty; give an address such as 127.0.0.1 or 0.0.0.0");
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }).listen(port, host);
  await once(server, "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "it is in use; name another with --port" : `${code}; check --host and --port`;
    throw new ServiceError(`cannot listen on port ${port} of ${host}: ${cause}`);
  });
  return server;
}
