import { existsSync, statSync } from "node:fs";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import {
  InputError,
  markedParams,
  type PlainParams,
  parseWithNumerals,
  plainParams,
  ServiceError,
} from "@sweeplab/core";
import type { Artifacts, Findings, ReplayedSchedule, RunOptions, RunSummary } from "@sweeplab/library";
import { type FileSource, fetchStoredFiles, writeArtifacts } from "@sweeplab/library/artifacts";
import { logEvents } from "@sweeplab/library/follow";
import {
  ApiError,
  Client,
  type ExportQuery,
  isMissing,
  isTransient,
  type Sweep,
  type SweepUpload,
  sweepLink,
  tokenIn,
} from "@sweeplab/server/client";
import { gatherUpload } from "@sweeplab/server/upload";
import { writeOutput } from "../terminal/output.ts";
import type { Backend } from "./backend.ts";
import { readServerUrl } from "./server-url.ts";

const FOLLOW_MS = 300;

/** How long a run waits for a service that has gone, as it does for a restart. */
const PATIENCE_MS = 60_000;

export function remoteBackend(server: string): Backend {
  const client = clientFor(server);
  const download = (
    sweep: string,
    query: Partial<Pick<ExportQuery, "format" | "content">>,
    out: Writable,
  ): Promise<void> => copy(client.send("get", "/sweeps/{sweep}/export", { path: { sweep }, query }), out);
  const listArtifacts = (sweep: string): Promise<Artifacts> =>
    client.get("/sweeps/{sweep}/artifacts", { path: { sweep } });
  const storedFile: FileSource = (hash) =>
    client.send("get", "/files/{hash}", { path: { hash } }).then(bodyOf, (error: unknown) => {
      if (isMissing(error)) return undefined;
      throw error;
    });
  async function downloadDatabase(sweep: string, path: string): Promise<void> {
    await writeOutput(path, (out) => download(sweep, { format: "sqlite" }, out));
    // Through a pipe the database travels alone.
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) await fetchStoredFiles(path, storedFile);
  }
  return {
    leftOff: (state) =>
      state === "interrupted"
        ? "no longer following; the sweep stays with the service, and the same command follows it again"
        : `it was ${state} on the service; every finished trial is kept, and the same command runs the rest`,
    run: (file, options) => runRemotely(client, () => submit(client, file, options), options),
    confirm: (sweep, options) =>
      runRemotely(
        client,
        () => client.post("/sweeps/{sweep}/confirm", { path: { sweep }, query: { reuse: options.reuse } }),
        options,
      ),
    retry: (sweep, options) =>
      runRemotely(
        client,
        () => client.post("/sweeps/{sweep}/retry", { path: { sweep }, query: { reuse: options.reuse } }),
        options,
      ),
    extend(sweep, options) {
      const { trials, spend, seeds, reuse, retryFailed } = options;
      const request = { path: { sweep }, query: { reuse, retryFailed }, body: { trials, spend, seeds } };
      return runRemotely(client, () => client.post("/sweeps/{sweep}/extend", request), options);
    },
    async estimate(file, { retryFailed, fresh, log }) {
      const query = { retryFailed, fresh };
      const { notes, ...estimate } = await client.upload("/estimates", await uploadOf(file, log), { query });
      for (const note of notes) log?.(note);
      return estimate;
    },
    status: async (sweep) =>
      sweep === undefined
        ? (await client.get("/sweeps")).reverse()
        : [await client.get("/sweeps/{sweep}", { path: { sweep } })],
    log: (trial, options) => logEvents(() => client.get("/trials/{trial}/log", { path: { trial } }), options),
    query: (sql, format, out) => copy(client.send("post", "/query", { body: { sql, format } }), out),
    async report(
      sweep,
      { by, metric, maximize, minimize, aggregate, control, pareto, reference, target, scale, margin, figures },
    ) {
      const { ratio: marginRatio, difference: marginDifference } = Object(margin) as Record<string, number>;
      const query = {
        by: by?.join(),
        metric,
        maximize,
        minimize,
        aggregate,
        control,
        pareto: pareto?.join(),
        reference: reference?.join(),
        target: target?.toString(),
        scale,
        marginRatio,
        marginDifference,
        figures,
      };
      const answer = await client.send("get", "/sweeps/{sweep}/report", { path: { sweep }, query });
      return withMarkedParams<Findings>(await answer.text());
    },
    exportRows: (sweep, format, content, out) => download(sweep, { format, content }, out),
    exportDatabase(sweep, path) {
      if (existsSync(path)) throw new InputError(`${path} exists already; remove it, or give --out another name`);
      return downloadDatabase(sweep, path);
    },
    async exportBundle(sweep, folder) {
      const { bundleReceived } = await import("@sweeplab/library/bundle");
      return bundleReceived(sweep, folder, (db) => downloadDatabase(sweep, db));
    },
    listArtifacts,
    saveArtifacts: async (sweep, folder) => writeArtifacts(await listArtifacts(sweep), folder, storedFile),
    async replay(trial) {
      const answer = await client.send("get", "/trials/{trial}/schedule", { path: { trial } });
      const schedule = withMarkedParams<ReplayedSchedule>(await answer.text());
      return { ...schedule, params: plainParams(schedule.params) };
    },
    remove: (sweep) => client.delete("/sweeps/{sweep}", { path: { sweep } }),
    rename: async (sweep, name) =>
      void (await client.post("/sweeps/{sweep}/rename", { path: { sweep }, body: { name } })),
  };
}

/** Takes the link that `serve` prints, or any address of the dashboard with the token in SWEEPLAB_TOKEN. */
function clientFor(server: string): Client {
  const url = readServerUrl(server);
  const token = tokenIn(url) ?? process.env.SWEEPLAB_TOKEN;
  if (!token) throw new InputError("the service needs its token; set SWEEPLAB_TOKEN to it");
  return new Client(new URL(url.pathname.replace(/\/?$/, "/"), url.origin), () => token);
}

async function uploadOf(file: string, log: RunOptions["log"]): Promise<SweepUpload> {
  const { files, ...rest } = await gatherUpload(file, log);
  return { ...rest, files: Array.from(files, ([path, content]) => [path, new Blob([content])]) };
}

async function* bodyOf({ body }: Response): AsyncGenerator<Uint8Array> {
  try {
    yield* body!;
  } catch {
    throw new ServiceError("the service broke off its answer; run the same command again");
  }
}

async function copy(answer: Promise<Response>, out: Writable): Promise<void> {
  await pipeline(bodyOf(await answer), out, { end: false });
}

async function submit(client: Client, file: string, options: RunOptions & { replace?: boolean }): Promise<Sweep> {
  const { replace, retryFailed, fresh, reuse, maxTime, log } = options;
  const submitted = await client.upload("/sweeps", await uploadOf(file, log), {
    query: { replace, retryFailed, fresh, reuse, maxTime },
  });
  for (const note of submitted.notes) log?.(note);
  return submitted;
}

/** Has the service start a run, and follows it. */
async function runRemotely(client: Client, start: () => Promise<Sweep>, options: RunOptions): Promise<RunSummary> {
  const { log } = options;
  const startedAt = performance.now();
  const submitted = await start();
  log?.(`submitted; leaving does not stop it: ${new URL(sweepLink(submitted.name), client.root)}`);

  const { name, revision, state, planned, done, failed, postponed, givenUp, ...last } = await follow(
    client,
    submitted,
    options,
  );
  const ran = Math.min(last.ran, done);
  const seconds = (performance.now() - startedAt) / 1000;
  // A run that left trials for later on purpose has finished, although its sweep is paused.
  const ended = state === "running" ? "interrupted" : state === "paused" && postponed > 0 ? "finished" : state;
  return {
    sweep: name,
    revision,
    state: ended,
    planned,
    reused: done - ran,
    ran,
    failed,
    pruned: last.pruned,
    postponed,
    seconds,
    givenUp,
  };
}

/** Until the sweep ends or the user leaves. An interrupted sweep is about to carry on, unless a fault stopped it. */
async function follow(client: Client, first: Sweep, { signal, onProgress }: RunOptions): Promise<Sweep> {
  let sweep = first;
  let runningAt = performance.now();
  while ((sweep.state === "running" || sweep.state === "interrupted") && !signal?.aborted) {
    if (sweep.state === "interrupted" && sweep.obstacles.length > 0) throw new ServiceError(sweep.obstacles[0]);
    await setTimeout(FOLLOW_MS);
    try {
      sweep = await client.get("/sweeps/{sweep}", { path: { sweep: `${first.name}@${first.revision}` }, signal });
      if (sweep.state === "running") runningAt = performance.now();
      else if (performance.now() - runningAt > PATIENCE_MS) break;
      onProgress?.(sweep);
    } catch (error) {
      if (signal?.aborted) break;
      const isFinal = error instanceof ApiError && !isTransient(error);
      if (isFinal || performance.now() - runningAt > PATIENCE_MS) throw error;
      onProgress?.({ ...sweep, obstacles: ["the service does not answer; waiting for it"] });
    }
  }
  return sweep;
}

/** Reports are rendered from parameters as sweeplab holds them, where null and lists are marked text. */
function withMarkedParams<Answer>(json: string): Answer {
  const visit = (part: unknown): void => {
    if (typeof part !== "object" || part === null) return;
    for (const [key, member] of Object.entries(part)) {
      const isParams = key === "params" || (key === "best" && "importance" in part);
      if (isParams) Reflect.set(part, key, markedParams(member as PlainParams));
      else visit(member);
    }
  };
  const answer = parseWithNumerals(json);
  visit(answer);
  return answer as Answer;
}
