import { type Files, hashBytes } from "@sweeplab/core";

/** Notes the files that are read through it, and keeps the content of as many as fit in `spareBytes`. */
export class SourceFiles implements Files {
  readonly folder: string | undefined;
  readonly origin: string | undefined;
  /** By path, as the sweep file reaches them. */
  readonly hashes: Record<string, string> = {};
  /** By hash. */
  readonly contents = new Map<string, Uint8Array>();

  constructor(
    private readonly files: Files,
    private spareBytes: number,
  ) {
    this.folder = files.folder;
    this.origin = files.origin;
  }

  match(pattern: string): Promise<string[]> {
    return this.files.match(pattern);
  }

  async isSmallInput(path: string): Promise<boolean> {
    return (await this.files.isSmallInput?.(path)) ?? false;
  }

  async read(path: string): Promise<Uint8Array> {
    const content = await this.files.read(path);
    const hash = hashBytes(content);
    this.hashes[path] = hash;
    if (content.length <= this.spareBytes && !this.contents.has(hash)) {
      this.spareBytes -= content.length;
      this.contents.set(hash, content);
    }
    return content;
  }
}
