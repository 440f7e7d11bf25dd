import { once } from "node:events";
import { createWriteStream, type WriteStream } from "node:fs";
import { chmod, lstat, open, realpath, rename, rm, stat } from "node:fs/promises";
import type { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { InputError } from "@sweeplab/core";
import { isClosedPipe } from "./closed-output.ts";

const SQLITE_HEADER = "SQLite format 3";
const OPEN_STREAM = /^\/(dev\/stderr|(dev|proc\/self)\/fd\/\d+)$/;

type Write = (out: Writable) => Promise<void>;

/** Hands `write` the file at `path`, or standard output. The file is replaced only once the new one is whole. */
export async function writeOutput(path: string | undefined, write: Write): Promise<void> {
  if (path === undefined || path === "-" || path === "/dev/stdout") return write(process.stdout);
  try {
    const existing = await stat(path).catch(() => undefined);
    const isTaken = (await lstat(path).catch(() => undefined)) !== undefined;
    // Renaming onto a pipe, a device or a link would put a plain file in its place.
    if (isTaken && !existing?.isFile()) return await writeTo(createWriteStream(path), write);
    await refuseDatabase(path);
    // The shell has opened this file, and has emptied it if that was wanted.
    if (OPEN_STREAM.test(path)) return await writeTo(createWriteStream(path, { flags: "a" }), write);
    await replaceFile(existing ? await realpath(path) : path, existing?.mode, write);
  } catch (error) {
    if (isClosedPipe(error)) return;
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new InputError(`cannot write ${path}: its folder does not exist; create that first`);
    throw syscall ? new InputError(`cannot write ${path} (${code}); check the folder and its free space`) : error;
  }
}

async function replaceFile(path: string, mode: number | undefined, write: Write): Promise<void> {
  const partial = `${path}.${process.pid}.part`;
  try {
    await writeTo(createWriteStream(partial, { mode }), write);
    // The umask has narrowed the mode. Some file systems have none to set.
    if (mode !== undefined) await chmod(partial, mode).catch(() => {});
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

async function writeTo(out: WriteStream, write: Write): Promise<void> {
  try {
    await once(out, "open");
    await write(out);
    await finished(out.end());
  } finally {
    out.destroy();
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
