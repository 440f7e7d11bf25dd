import { InputError } from "@sweeplab/core";
import { type Broker, InProcessBroker } from "@sweeplab/queue";
import { isAlone, type WorkerOptions } from "../borrowing/sources.ts";

/** Redis's clients take longer to load than a small sweep takes to run, so they load only when wanted. */
export async function openBroker(redis: string | undefined): Promise<Broker> {
  if (redis === undefined) return new InProcessBroker();
  const { RedisBroker } = await import("@sweeplab/queue/redis");
  return RedisBroker.connect(redis);
}

export function checkSomeoneWorks(cores: number, options: WorkerOptions): void {
  if (cores > 0 || !isAlone(options)) return;
  throw new InputError(
    "--cores 0 leaves the work to workers, who need --redis URL, --ssh or --slurm; give one, or at least 1 core",
  );
}
