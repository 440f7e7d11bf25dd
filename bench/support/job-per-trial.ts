import { join } from "node:path";
import Database from "better-sqlite3";
import { Queue, Worker } from "bullmq";
import { Redis } from "ioredis";
import { wallSeconds } from "./stopwatch.ts";

const TRIALS = 5000;

/** Trials per second of the obvious design: one BullMQ job for each, which does nothing but store its row durably. */
export async function jobPerTrialRate(folder: string, url: string): Promise<number> {
  const database = new Database(join(folder, "plain.db"));
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    CREATE TABLE results (configuration, instance, seed, value, PRIMARY KEY (configuration, instance, seed))`);
  const insert = database.prepare("INSERT INTO results VALUES (:configuration, :instance, :seed, 1.5)");
  const connection = new Redis(url, { maxRetriesPerRequest: null });
  const queue = new Queue("plain", { connection, defaultJobOptions: { removeOnComplete: true } });
  // Two at a time, as sweeplab runs them on two cores.
  const worker = new Worker("plain", async ({ data }) => void insert.run(data), { connection, concurrency: 2 });
  let completed = 0;
  const finished = new Promise<void>((resolve) => worker.on("completed", () => ++completed === TRIALS && resolve()));
  await worker.waitUntilReady();
  const jobs = Array.from({ length: TRIALS }, (_, seed) => ({
    name: "trial",
    data: { configuration: 1, instance: 1, seed },
  }));
  const seconds = await wallSeconds(() => Promise.all([queue.addBulk(jobs), finished]));
  await Promise.all([worker.close(), queue.close()]);
  connection.disconnect();
  database.close();
  return TRIALS / seconds;
}
