import type { RawFile } from "./raw-file.ts";

/** "SWLB", in the file's header. */
export const APPLICATION_ID = 0x53574c42;

const HEADER_BYTES = 100;

export interface Header {
  pageBytes: number;
  usesLog: boolean;
  schemaChanges: number;
  applicationId: number;
}

/** Undefined unless it is a SQLite file. The layout is in sqlite.org/fileformat2.html, 1.3. */
export function readHeader(file: RawFile): Header | undefined {
  const bytes = file.read(0, HEADER_BYTES);
  if (bytes.length < HEADER_BYTES || bytes.toString("latin1", 0, 16) !== "SQLite format 3\0") return undefined;
  const pageBytes = bytes.readUInt16BE(16);
  return {
    pageBytes: pageBytes === 1 ? 65_536 : pageBytes,
    usesLog: bytes[18] === 2,
    schemaChanges: bytes.readUInt32BE(40),
    applicationId: bytes.readUInt32BE(68),
  };
}
