// A solver's files reach its process on disk, so that no process has to hold them in memory.
import { link, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, noteDiscarded } from "@sweeplab/core";
import { NO_SPACE_ADVICE } from "@sweeplab/processes";
import { LRUCache } from "lru-cache";

export type Pieces = AsyncIterable<Uint8Array>;

const READ_ONLY = 0o444;

/** The latest copy of each file, by run and hash. It lasts as long as the process in whose scratch folder it lies. */
const copies = new LRUCache<string, Promise<string | undefined>>({ max: 20_000 });

/** Puts a file into a process's scratch folder, and gives its path. It is fetched only if no other slot has it. */
export function placeFile(scratch: string, run: string, hash: string, fetch: () => Pieces): Promise<string> {
  const key = `${run} ${hash}`;
  const placing = place(join(scratch, "files"), hash, copies.get(key), fetch);
  copies.set(
    key,
    placing.catch(() => undefined),
  );
  return placing;
}

async function place(
  folder: string,
  hash: string,
  earlier: Promise<string | undefined> | undefined,
  fetch: () => Pieces,
): Promise<string> {
  const path = join(folder, hash);
  const source = await earlier;
  try {
    // Not recursive: the scratch folder of a process that has died must stay removed.
    await succeeds(mkdir(folder));
    if (source !== undefined && (source === path || (await succeeds(link(source, path))))) return path;
    await rm(path, { force: true });
    await writeFile(path, discarding(fetch()), { mode: READ_ONLY });
    return path;
  } catch (error) {
    if (!Object(error).syscall) throw error;
    throw new Error(`it cannot write a solver's files (${messageOf(error)}); ${NO_SPACE_ADVICE}`);
  }
}

const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );

async function* discarding(pieces: Pieces): Pieces {
  for await (const piece of pieces) {
    yield piece;
    noteDiscarded(piece.length);
  }
}
