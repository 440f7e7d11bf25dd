import { randomUUID } from "node:crypto";
import { createWriteStream, mkdtempSync } from "node:fs";
import { mkdir, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

/** Files that carry large bodies to and from jobs, so that the service never holds or parses one. */
export class BodyFiles {
  private readonly folder = mkdtempSync(join(tmpdir(), "sweeplab-serve-"));

  receive<T>(request: Request, work: (path: string) => Promise<T>): Promise<T> {
    return this.withFile(async (path) => {
      await pipeline(request.body ?? [], createWriteStream(path));
      return work(path);
    });
  }

  /** Nothing is sent until the file is whole, so a job that fails halfway gives an error and not half an answer. */
  send(contentType: string, write: (path: string) => Promise<void>): Promise<Response> {
    return this.withFile(async (path) => {
      await write(path);
      const file = await open(path);
      const headers = { "Content-Type": contentType, "Content-Length": String((await file.stat()).size) };
      return new Response(Readable.toWeb(file.createReadStream()), { headers });
    });
  }

  close(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  /** Each file has a folder to itself, since SQLite puts others beside one. */
  private async withFile<T>(work: (path: string) => Promise<T>): Promise<T> {
    const folder = join(this.folder, randomUUID());
    await mkdir(folder, { recursive: true, mode: 0o700 });
    try {
      return await work(join(folder, "body"));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}
