import { createWriteStream } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { TempFolders } from "./temp-folders.ts";

const CHUNK_BYTES = 64 * 1024;

/** Files that carry large bodies to and from jobs, so that the service never holds or parses one. */
export class BodyFiles {
  constructor(private readonly folders: TempFolders) {}

  receive<T>(request: Request, work: (path: string) => Promise<T>): Promise<T> {
    return this.withFile(async (path) => {
      await pipeline(request.body ?? [], createWriteStream(path));
      return work(path);
    });
  }

  /** Nothing is sent until the file is whole, so a job that fails halfway gives an error and not half an answer. */
  send(request: Request, contentType: string, write: (path: string) => Promise<void>): Promise<Response> {
    return this.withFile(async (path) => {
      await write(path);
      return fileResponse(request, path, contentType);
    });
  }

  /** Each file has a folder to itself, since SQLite puts others beside one. */
  private async withFile<T>(work: (path: string) => Promise<T>): Promise<T> {
    const folder = this.folders.create();
    try {
      return await work(join(folder, "body"));
    } finally {
      await this.folders.remove(folder);
    }
  }
}

/** The file may be deleted once this resolves. It then takes disk space until it is closed. */
export async function fileResponse(request: Request, path: string, contentType: string): Promise<Response> {
  const file = await open(path);
  const headers = { "Content-Type": contentType, "Content-Length": String((await file.stat()).size) };
  const isWanted = request.method !== "HEAD" && !request.signal.aborted;
  if (!isWanted) await file.close();
  return new Response(isWanted ? streamOf(file, request.signal) : null, { headers });
}

/** Closes the file on `signal` too: the HTTP adapter neither reads nor cancels a body whose client has left. */
function streamOf(file: FileHandle, signal: AbortSignal): ReadableStream<Uint8Array> {
  const close = (): Promise<void> => file.close().catch(() => {});
  signal.addEventListener("abort", () => void close());
  return new ReadableStream({
    async pull(controller) {
      if (signal.aborted) return controller.close();
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES));
      if (bytesRead > 0) return controller.enqueue(buffer.subarray(0, bytesRead));
      await close();
      controller.close();
    },
    cancel: close,
  });
}
