// Reads a write-ahead log without SQLite, which would apply it. The format is in sqlite.org/fileformat2.html, 4.
import { closeSync, openSync } from "node:fs";
import { codeOf } from "../database-errors.ts";
import { readAt } from "./raw-file.ts";
import { parseStamp, STAMP_BYTES, type Stamp } from "./stamp.ts";

const HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

/** Its lowest bit is set when the checksums read the bytes as big-endian. */
const MAGIC = 0x377f0682;

/** What the committed transactions in a log hold. */
export interface Log {
  pageBytes: number;
  /** Oldest first, each with the page that it is on. */
  stamps: { page: number; stamp: Stamp }[];
}

/** Changes whenever the log starts again from its beginning. Undefined when there is none. */
export function logGeneration(path: string): string | undefined {
  return withFile(path, (descriptor) => readAt(descriptor, 0, HEADER_BYTES).toString("hex") || undefined);
}

/** Undefined unless SQLite would find a commit in it. */
export function readLog(path: string): Log | undefined {
  return withFile(path, (descriptor) => {
    const header = readAt(descriptor, 0, HEADER_BYTES);
    if (header.length < HEADER_BYTES || (header.readUInt32BE(0) & ~1) !== MAGIC) return undefined;
    const checksum = new Checksum(header.readUInt32BE(0) === MAGIC);
    if (!checksum.add(header.subarray(0, 24)).isAt(header, 24)) return undefined;
    const pageBytes = header.readUInt32BE(8);
    const frameBytes = FRAME_HEADER_BYTES + pageBytes;
    const stamps: Log["stamps"] = [];
    let committed: number | undefined;
    for (let position = HEADER_BYTES; ; position += frameBytes) {
      const frame = readAt(descriptor, position, frameBytes);
      // Frames with other salts are left over from before a restart.
      if (frame.length < frameBytes || !frame.subarray(8, 16).equals(header.subarray(16, 24))) break;
      if (!checksum.add(frame.subarray(0, 8)).add(frame.subarray(FRAME_HEADER_BYTES)).isAt(frame, 16)) break;
      const stamp = parseStamp(frame.subarray(-STAMP_BYTES));
      if (stamp) stamps.push({ page: frame.readUInt32BE(0), stamp });
      const isCommit = frame.readUInt32BE(4) > 0;
      if (isCommit) committed = stamps.length;
    }
    return committed === undefined ? undefined : { pageBytes, stamps: stamps.slice(0, committed) };
  });
}

/** Runs on from the header through every frame, so the log ends at the first frame that was not written whole. */
class Checksum {
  private first = 0;
  private second = 0;

  constructor(private readonly isLittleEndian: boolean) {}

  add(bytes: Buffer): this {
    const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0; at < bytes.length; at += 8) {
      this.first = (this.first + words.getInt32(at, this.isLittleEndian) + this.second) | 0;
      this.second = (this.second + words.getInt32(at + 4, this.isLittleEndian) + this.first) | 0;
    }
    return this;
  }

  isAt(bytes: Buffer, offset: number): boolean {
    return bytes.readInt32BE(offset) === this.first && bytes.readInt32BE(offset + 4) === this.second;
  }
}

function withFile<T>(path: string, work: (descriptor: number) => T): T | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    return work(descriptor);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
