import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import type { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { InputError } from "@sweeplab/library";

const SQLITE_HEADER = "SQLite format 3";

/** Hands `write` the file at `path`, or standard output. The file is replaced only once the new one is whole. */
export async function writeOutput(path: string | undefined, write: (out: Writable) => Promise<void>): Promise<void> {
  if (path === undefined || path === "-") return write(process.stdout);
  await refuseDatabase(path);
  const partial = `${path}.${process.pid}.part`;
  const out = createWriteStream(partial);
  try {
    await once(out, "open");
    await write(out);
    await finished(out.end());
    await rename(partial, path);
  } catch (error) {
    out.destroy();
    await rm(partial, { force: true });
    const { code, syscall } = error as NodeJS.ErrnoException;
    throw syscall ? new InputError(`cannot write ${path} (${code}); check the folder and its free space`) : error;
  }
}

export const writeText = (path: string | undefined, text: string): Promise<void> =>
  writeOutput(path, async (out) => void out.write(text));

async function refuseDatabase(path: string): Promise<void> {
  const file = await open(path).catch(() => undefined);
  const read = await file?.read(Buffer.alloc(SQLITE_HEADER.length)).catch(() => undefined);
  await file?.close();
  if (read?.buffer.toString() === SQLITE_HEADER) {
    throw new InputError(`${path} is a database, which writing there would destroy; give --out another name`);
  }
}
