import { type Broker, InProcessBroker } from "@sweeplab/queue";

/** Redis's clients take longer to load than a small sweep takes to run, so they load only when wanted. */
export async function openBroker(redis: string | undefined): Promise<Broker> {
  if (redis === undefined) return new InProcessBroker();
  const { RedisBroker } = await import("@sweeplab/queue/redis");
  return RedisBroker.connect(redis);
}
