import { InputError, quote } from "./errors.ts";

/** Share `index` of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

const MAX_SHARDS = 1_000_000;

/** Reads "I/N". */
export function parseShard(text: unknown): Shard {
  const [, index, count] = (typeof text === "string" ? (/^\s*(\d+)\/(\d+)\s*$/.exec(text) ?? []) : []).map(Number);
  const refuse = (advice: string): never => {
    throw new InputError(`--shard: received ${quote(text)}; ${advice}`);
  };
  if (index === undefined || count === undefined) return refuse("give I/N, as in 3/20 for the third of twenty shards");
  if (count < 1 || count > MAX_SHARDS) refuse(`the number of shards must be from 1 to ${MAX_SHARDS}`);
  if (index < 1 || index > count) refuse(`shards count from 1, so give 1/${count} to ${count}/${count}`);
  return { index, count };
}

export const shardText = ({ index, count }: Shard): string => `${index}/${count}`;
