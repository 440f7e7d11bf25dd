// Instances and solvers' files, by hash. SQLite copies a whole value to read or write it, so a large one takes several
// rows: the first under its hash, and the others under that with a number. Format 2 always used one row.
import { eq, sql } from "drizzle-orm";
import { perStore } from "./per-store.ts";
import { placeholders } from "./placeholders.ts";
import { blobs } from "./schema/index.ts";
import type { Store } from "./store.ts";

const PIECE_BYTES = 1 << 20;

/** SQL for the hash of the content that a row of `blobs` is part of. */
export const BLOB_HASH = "substr(hash, 1, 32)";

const keyOf = (hash: string, piece: number): string => (piece === 0 ? hash : `${hash} ${piece}`);

const given = placeholders(["hash", "content"]);
const insertPiece = perStore(({ db }) => db.insert(blobs).values(given).onConflictDoNothing().prepare());
const selectPiece = perStore(({ db }) => db.select().from(blobs).where(eq(blobs.hash, given.hash)).prepare());
const selectLength = perStore(({ db }) =>
  db
    .select({ bytes: sql<number>`length(${blobs.content})` })
    .from(blobs)
    .where(eq(blobs.hash, given.hash))
    .prepare(),
);

export function saveBlob(store: Store, hash: string, content: Uint8Array): void {
  // Format 2 may have stored it whole, and then it must not get further pieces.
  if (content.length > PIECE_BYTES && selectLength(store).get({ hash })?.bytes === content.length) return;
  const buffer = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  for (let piece = 0; piece === 0 || piece * PIECE_BYTES < buffer.length; piece++) {
    const start = piece * PIECE_BYTES;
    insertPiece(store).run({ hash: keyOf(hash, piece), content: buffer.subarray(start, start + PIECE_BYTES) });
  }
}

function* storedPieces(store: Store, hash: string): Generator<Uint8Array> {
  for (let piece = 0; ; piece++) {
    const content = selectPiece(store).get({ hash: keyOf(hash, piece) })?.content;
    if (content) yield content;
    if (content?.length !== PIECE_BYTES) return;
  }
}

export function findBlob(store: Store, hash: string): Uint8Array | undefined {
  const pieces = [...storedPieces(store, hash)];
  return pieces.length > 1 ? Buffer.concat(pieces) : pieces[0];
}

/** With `maxBytes`, content that is larger, or that fills a whole piece, is not read and comes back empty. */
export function readBlob(store: Store, hash: string, maxBytes?: number): Uint8Array {
  const isTooLarge = maxBytes !== undefined && firstPieceBytes(store, hash) > Math.min(maxBytes, PIECE_BYTES - 1);
  return isTooLarge ? new Uint8Array() : (findBlob(store, hash) ?? missing(hash));
}

/** Throws at once if the content is missing. Each piece is read only when it is asked for. */
export function readBlobPieces(store: Store, hash: string): Iterable<Uint8Array> {
  firstPieceBytes(store, hash);
  return storedPieces(store, hash);
}

const firstPieceBytes = (store: Store, hash: string): number =>
  selectLength(store).get({ hash })?.bytes ?? missing(hash);

function missing(hash: string): never {
  throw new Error(`the database has no content with the hash ${hash}; if it is an export, run the sweep file again`);
}
