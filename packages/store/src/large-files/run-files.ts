import { open, readFile } from "node:fs/promises";
import { CHUNK_BYTES, checkpointSchema, type FileService, type StoredFile, type TrialKey } from "@sweeplab/core";
import { and, eq } from "drizzle-orm";
import { findInstanceId } from "../instances.ts";
import { prepareConfigurationLookup } from "../requests.ts";
import { newestAttempt } from "../result-reader.ts";
import { checkpoints, revisions, runs } from "../schema/index.ts";
import type { Store } from "../store.ts";
import type { TrialIds } from "../trial-ids.ts";
import { Arrivals } from "./arrivals.ts";
import { fileFolderOf } from "./file-folder.ts";

/** The one way that a run's files enter and leave the database's folder, for the coordinator and for workers alike. */
export class RunFiles implements FileService {
  private readonly arrivals: Arrivals;
  private readonly revision: number;
  private readonly findConfiguration;

  /** `run` is the run's token, and `writer` as for `Arrivals`. */
  constructor(
    private readonly store: Store,
    run: string,
    writer?: string,
  ) {
    const { revision, sweepId } = store.db
      .select({ revision: runs.revision, sweepId: revisions.sweepId })
      .from(runs)
      .innerJoin(revisions, eq(revisions.id, runs.revision))
      .where(eq(runs.token, run))
      .get()!;
    this.revision = revision;
    this.arrivals = new Arrivals(store, sweepId!, writer);
    this.findConfiguration = prepareConfigurationLookup(store);
  }

  write(file: StoredFile, offset: number, chunk: Uint8Array): Promise<number> {
    return this.arrivals.write(file, offset, chunk);
  }

  async read(hash: string, offset: number): Promise<Uint8Array> {
    const path = fileFolderOf(this.store).find(hash);
    if (path === undefined) return new Uint8Array();
    const handle = await open(path);
    const reading = handle.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, offset);
    const { buffer, bytesRead } = await reading.finally(() => handle.close());
    return buffer.subarray(0, bytesRead);
  }

  async findCheckpoints(trials: TrialKey[]): Promise<(StoredFile | null)[]> {
    return trials.map((trial) => {
      const key = this.keyOf(trial);
      return (key && this.checkpointAt(key)?.description) ?? null;
    });
  }

  async saveCheckpoint(trial: TrialKey, description: StoredFile): Promise<void> {
    const { store, arrivals, revision } = this;
    const [key, path] = [this.keyOf(trial), arrivals.find(description.hash)];
    if (!key || path === undefined) return;
    const { steps, cost, files } = checkpointSchema.parse(JSON.parse(await readFile(path, "utf8")));
    const all = [description, ...files];
    const hashes = all.map(({ hash }) => hash);
    const bytes = all.reduce((sum, file) => sum + file.bytes, 0);
    const replaced = store.write(() => {
      if (arrivals.admit(all).length < all.length) return hashes;
      const earlier = this.checkpointAt(key)?.hashes ?? [];
      const step = steps.at(-1)![0];
      const row = { ...key, revision, step, cost, bytes, description, hashes, savedAfter: newestAttempt(store) };
      const target = [checkpoints.configuration, checkpoints.instance, checkpoints.seed];
      store.db.insert(checkpoints).values(row).onConflictDoUpdate({ target, set: row }).run();
      return earlier;
    });
    fileFolderOf(store).collect(replaced);
  }

  private keyOf(trial: TrialKey): TrialIds | undefined {
    const configuration = this.findConfiguration.number({ hash: trial.configuration });
    const instance = findInstanceId(this.store, trial.instance);
    return configuration && instance ? { configuration, instance, seed: trial.seed } : undefined;
  }

  private checkpointAt(key: TrialIds): typeof checkpoints.$inferSelect | undefined {
    const { configuration, instance, seed } = checkpoints;
    const isAtTrial = and(eq(configuration, key.configuration), eq(instance, key.instance), eq(seed, key.seed));
    return this.store.db.select().from(checkpoints).where(isAtTrial).get();
  }
}
