import { randomUUID } from "node:crypto";
import { fstatSync, ftruncateSync, openSync, readSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const NEWLINE = 10;
const BLOCK_BYTES = 64 * 1024;
const probe = new Uint8Array(1024);

/**
 * Where a process's standard output or error goes. Unlike a pipe, a file needs no reader, keeps all the output of a
 * process that is killed, and lets scripts write to /dev/stderr.
 */
export class OutputFile {
  /** Where `tail` begins at the earliest. */
  private runStart = 0;

  constructor(readonly descriptor: number) {}

  /**
   * It has no name, so it goes with the last process that holds it. Writes go to its end, unless `isAppended` is false.
   */
  static create({ isAppended = true } = {}): OutputFile {
    const path = join(tmpdir(), `sweeplab-output-${randomUUID()}`);
    const descriptor = openSync(path, isAppended ? "ax+" : "wx+", 0o600);
    unlinkSync(path);
    return new OutputFile(descriptor);
  }

  /** Most are short, and reading one is several times quicker than asking for its size. */
  get size(): number {
    const bytes = readSync(this.descriptor, probe, 0, probe.length, 0);
    return bytes < probe.length ? bytes : fstatSync(this.descriptor).size;
  }

  isLongerThan(bytes: number): boolean {
    return readSync(this.descriptor, probe, 0, 1, bytes) > 0;
  }

  truncate(bytes: number): void {
    if (this.isLongerThan(bytes)) ftruncateSync(this.descriptor, bytes);
    this.runStart = Math.min(this.runStart, bytes);
  }

  /** For a trial that runs a program again: hides the output so far from `tail`, but keeps it for the log. */
  beginRun(): void {
    this.runStart = this.size;
  }

  read(start: number, length: number): Buffer {
    const content = Buffer.allocUnsafe(length);
    return content.subarray(0, readSync(this.descriptor, content, 0, length, start));
  }

  tail(bytes: number): string {
    const { size } = this;
    const start = Math.max(Math.min(this.runStart, size), size - bytes);
    return this.read(start, size - start).toString();
  }
}

/** A solver process's own, to which the output of its commands is copied. */
export const STANDARD_OUTPUT = new OutputFile(1);
export const STANDARD_ERROR = new OutputFile(2);

export const OUTPUT_LIMIT = { bytes: 200_000_000, lines: 2_000_000 };

/** Follows a growing output file, reading each byte at most once. */
export class OutputMeter {
  private offset = 0;
  private lines = 0;

  constructor(readonly file: OutputFile) {}

  /** The byte at which the file passed `OUTPUT_LIMIT`, if it has. */
  overflow(): number | undefined {
    if (!this.file.isLongerThan(OUTPUT_LIMIT.lines)) return undefined;
    for (;;) {
      const block = this.file.read(this.offset, BLOCK_BYTES);
      if (block.length === 0) return undefined;
      for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE, end + 1)) {
        if (++this.lines === OUTPUT_LIMIT.lines) return Math.min(this.offset + end + 1, OUTPUT_LIMIT.bytes);
      }
      this.offset += block.length;
      if (this.offset > OUTPUT_LIMIT.bytes) return OUTPUT_LIMIT.bytes;
    }
  }
}
