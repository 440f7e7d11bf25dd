import { join } from "node:path";
import { hashBytes } from "@sweeplab/core";
import { createScratch, removeTree } from "@sweeplab/processes";
import { expect, it, onTestFinished } from "vitest";
import { readBlob, readBlobPieces, saveBlob } from "./blobs.ts";
import { Store } from "./store.ts";

const MEBIBYTE = 1 << 20;

it.each([0, 5, MEBIBYTE, 2 * MEBIBYTE, 2 * MEBIBYTE + 1])("gives back %i bytes, whole or in pieces", (length) => {
  const folder = createScratch();
  const store = Store.open(join(folder, "a.db"), { create: true });
  onTestFinished(() => store.close() ?? removeTree(folder));
  const content = Buffer.alloc(length, "abcdefg");
  const hash = hashBytes(content);
  store.write(() => saveBlob(store, hash, content));
  const pieces = [...readBlobPieces(store, hash)];
  expect([hashBytes(readBlob(store, hash)), hashBytes(Buffer.concat(pieces))]).toEqual([hash, hash]);
  expect(Math.max(...pieces.map((piece) => piece.length))).toBeLessThanOrEqual(MEBIBYTE);
  expect(readBlob(store, hash, 10).length).toBe(length > 10 ? 0 : length);
});
