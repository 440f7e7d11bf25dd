// Moves whole files to and from a `FileService`, a chunk at a time.
import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { CHUNK_BYTES, type FileService, hashBytes, hashFile, type StoredFile } from "@sweeplab/core";
import { QueueUnavailable } from "@sweeplab/queue";

const RETRY_MS = 100;

/** A file that fails verification this often is not being damaged by chance. */
const MAX_RESTARTS = 3;

/**
 * The same service, whose calls are retried while the queue or the coordinator is unavailable, until `signal` aborts.
 */
export function withRetries(service: FileService, signal: AbortSignal): FileService {
  async function repeat<T>(call: () => Promise<T>): Promise<T> {
    for (;;) {
      signal.throwIfAborted();
      try {
        return await call();
      } catch (error) {
        if (!(error instanceof QueueUnavailable)) throw error;
        await sleep(RETRY_MS, undefined, { signal });
      }
    }
  }
  return {
    write: (file, offset, chunk) => repeat(() => service.write(file, offset, chunk)),
    read: (hash, offset) => repeat(() => service.read(hash, offset)),
    findCheckpoints: (trials) => repeat(() => service.findCheckpoints(trials)),
    saveCheckpoint: (trial, description) => repeat(() => service.saveCheckpoint(trial, description)),
  };
}

/** Resolves when the file at `path` is on the database's disk. It must not change meanwhile. */
export async function sendFile(service: FileService, path: string): Promise<StoredFile> {
  const handle = await open(path);
  try {
    const file = { hash: await hashFile(path), bytes: (await handle.stat()).size };
    const buffer = Buffer.allocUnsafe(Math.min(file.bytes, CHUNK_BYTES));
    const chunkAt = async (offset: number): Promise<Uint8Array> =>
      buffer.subarray(0, (await handle.read(buffer, 0, buffer.length, offset)).bytesRead);
    return await send(service, file, chunkAt);
  } finally {
    await handle.close();
  }
}

export function sendBytes(service: FileService, content: Uint8Array): Promise<StoredFile> {
  const file = { hash: hashBytes(content), bytes: content.length };
  return send(service, file, async (offset) => content.subarray(offset, offset + CHUNK_BYTES));
}

async function send(
  service: FileService,
  file: StoredFile,
  chunkAt: (offset: number) => Promise<Uint8Array>,
): Promise<StoredFile> {
  for (let offset = 0, restarts = 0; restarts < MAX_RESTARTS; ) {
    const held = await service.write(file, offset, await chunkAt(offset));
    if (held === file.bytes) return file;
    if (held <= offset) restarts++;
    offset = held;
  }
  throw new Error("it changed or was damaged while it was sent");
}

/** Writes a stored file to `path`, which must be new. Throws if it is lost or damaged. */
export async function fetchFile(service: FileService, { hash, bytes }: StoredFile, path: string): Promise<void> {
  const handle = await open(path, "wx");
  try {
    for (let offset = 0; offset < bytes; ) {
      const chunk = await service.read(hash, offset);
      if (chunk.length === 0) throw new Error("one of its files is lost");
      await handle.appendFile(chunk);
      offset += chunk.length;
    }
  } finally {
    await handle.close();
  }
  if ((await hashFile(path)) !== hash) throw new Error("one of its files is damaged");
}
