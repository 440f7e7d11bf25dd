import type { Redis } from "ioredis";
import { type Presence, presenceSchema } from "../messages.ts";
import { decodeValid } from "./decode.ts";
import { keys } from "./keys.ts";

/** The workers whose presence has not expired. It forgets the others. */
export async function presentWorkers(client: Redis): Promise<Presence[]> {
  const names = await client.smembers(keys.workers);
  if (names.length === 0) return [];
  const texts = await client.mget(names.map(keys.presence));
  const gone = names.filter((_, index) => texts[index] === null);
  if (gone.length > 0) await client.srem(keys.workers, gone);
  return decodeValid(presenceSchema, texts);
}
