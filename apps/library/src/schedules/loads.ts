import { fileURLToPath } from "node:url";
import { InputError } from "@sweeplab/core";
import { scheduling } from "@sweeplab/scheduling";
import { type Revision, type Rows, readBlob, type Store, successfulTrialsOf } from "@sweeplab/store";
import workerpool from "workerpool";
import { defaultCores } from "../defaults.ts";
import type { MachineLoad } from "./describe.ts";
import { type LoadsChunk, loadsOfChunk } from "./loads-chunk.ts";

const THREAD_SCRIPT = fileURLToPath(new URL("./loads-thread.js", import.meta.url));

const CHUNK_LIMITS = { trials: 200, seconds: 0.2, bytes: 16_000_000 };

interface Chunk {
  work: LoadsChunk;
  /** Per trial: the cells that start its rows. */
  cells: unknown[][];
  /** What running the trials again should take, and the size of their instances. */
  seconds: number;
  bytes: number;
}

/**
 * Pages with a row per machine of each successful trial, after `columns` of the results. There is at least one page.
 * Trials with no stored schedule run again, on every core.
 */
export async function* loadPages(store: Store, revision: Revision, columns: string[]): AsyncGenerator<Rows> {
  const { sweep, plan } = revision;
  if (plan.problem.name !== scheduling.name) {
    throw new InputError(`${sweep} has no machines to give loads of: its problem is ${plan.problem.name}`);
  }
  const pageOf = async ({ cells }: Chunk, loads: PromiseLike<MachineLoad[][]>): Promise<Rows> => ({
    columns: [...columns, "machine", "tasks", "busy", "finish"],
    rows: (await loads).flatMap((machines, index) =>
      machines.map(({ id, tasks, busy, finish }) => [...cells[index]!, id, tasks, busy, finish]),
    ),
  });
  const cores = defaultCores();
  const pool = workerpool.pool(THREAD_SCRIPT, { maxWorkers: cores, workerType: "thread" });
  const pending: Promise<Rows>[] = [];
  try {
    for (const chunk of chunksOf(store, revision, columns)) {
      // Quick trials cost less than writing their rows, so a thread would gain nothing.
      const isSlow = cores > 1 && chunk.seconds >= CHUNK_LIMITS.seconds;
      const page = pageOf(chunk, isSlow ? inThread(pool, chunk.work) : loadsOfChunk(chunk.work));
      // Its failure is thrown when its turn comes.
      page.catch(() => {});
      if (pending.push(page) > 2 * cores) yield await pending.shift()!;
    }
    for (const page of pending) yield await page;
  } finally {
    await pool.terminate(true);
  }
}

async function inThread(pool: workerpool.Pool, work: LoadsChunk): Promise<MachineLoad[][]> {
  try {
    return await pool.exec("loadsOfChunk", [work]);
  } catch (error) {
    throw error instanceof Error && error.name === "InputError" ? new InputError(error.message) : error;
  }
}

function* chunksOf(store: Store, whole: Revision, columns: string[]): Generator<Chunk> {
  // Each chunk is copied to its thread, which needs neither of these.
  const revision = { ...whole, definition: "", plan: { ...whole.plan, instances: [] } };
  const empty = (): Chunk => ({
    work: { revision, trials: [], instances: new Map() },
    cells: [],
    seconds: 0,
    bytes: 0,
  });
  let chunk = empty();
  for (const { trial, seconds, cells } of successfulTrialsOf(store, revision.id, columns)) {
    const { instances, trials } = chunk.work;
    if (!instances.has(trial.instanceHash)) {
      const content = readBlob(store, trial.instanceHash);
      instances.set(trial.instanceHash, content);
      chunk.bytes += content.length;
    }
    trials.push(trial);
    chunk.cells.push(cells);
    if (trial.solution === null) chunk.seconds += seconds;
    if (trials.length < CHUNK_LIMITS.trials && chunk.seconds < CHUNK_LIMITS.seconds && chunk.bytes < CHUNK_LIMITS.bytes)
      continue;
    yield chunk;
    chunk = empty();
  }
  yield chunk;
}
