import { checkShardable } from "@sweeplab/coordinator";
import { InputError, type Plan, parseShard, type Shard } from "@sweeplab/core";
import { InUseElsewhere, SweepRunning } from "@sweeplab/store";

/** The shard that a run's options ask for, if any. Throws unless the sweep can be split. */
export function shardOf(plan: Plan, options: { shard?: string; fresh?: boolean }): Shard | undefined {
  if (options.shard === undefined) return undefined;
  const shard = parseShard(options.shard);
  checkShardable(plan);
  if (!options.fresh) return shard;
  throw new InputError(
    "--fresh would make each shard start a sweep of its own; to start over, give the shards new files with --db",
  );
}

/** Array jobs that share a folder find its database taken by the first of them. */
export function explainTakenDatabase(error: unknown, db: string, { index, count }: Shard): unknown {
  if (!(error instanceof SweepRunning || error instanceof InUseElsewhere)) return error;
  return new InputError(
    `shard ${index}/${count} did not start, since another run is using ${db}. Shards that run at the same time each ` +
      `need a file of their own: add --db shard-${index}.db (in a Slurm array, --db shard-$SLURM_ARRAY_TASK_ID.db), ` +
      "and join the files afterwards with sweeplab merge",
  );
}
