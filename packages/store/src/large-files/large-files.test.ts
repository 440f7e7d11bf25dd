import { copyFileSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hashBytes } from "@sweeplab/core";
import { expect, it, onTestFinished } from "vitest";
import { Store } from "../store.ts";
import { Arrivals } from "./arrivals.ts";
import { attachFiles } from "./attempt-files.ts";
import { dropUselessCheckpoints } from "./checkpoints.ts";
import { fileFolderOf } from "./file-folder.ts";

const content = Buffer.from("0123456789");
const file = { kind: "artifact", path: "model", hash: hashBytes(content), bytes: content.length };

function open(path) {
  const folder = mkdtempSync(join(tmpdir(), "sweeplab-store-"));
  const store = Store.open(path ?? join(folder, "test.db"), { create: true });
  onTestFinished(() => store.close() ?? rmSync(folder, { recursive: true }));
  return store;
}

async function withFile(store = open()) {
  const arrivals = new Arrivals(store, 1);
  await arrivals.write(file, 0, content);
  store.write(() => attachFiles(store, arrivals, 1, { files: [file] }));
  return store;
}

it("takes chunks in order, across a restart, and starts a damaged file over", async () => {
  const store = open();
  const before = new Arrivals(store, 1);
  expect(await before.write(file, 0, Buffer.from("01234567xx"))).toBe(0);
  expect(await Promise.all([0, 0, 8].map((at) => before.write(file, at, content.subarray(at, at + 4))))).toEqual([
    4, 4, 4,
  ]);
  expect(store.write(() => before.admit([file]))).toEqual([]);
  const after = new Arrivals(store, 1);
  expect(await after.write(file, 4, content.subarray(4))).toBe(10);
  expect(store.write(() => after.admit([file]))).toEqual([file]);
  expect(readFileSync(fileFolderOf(store).find(file.hash))).toEqual(content);
});

it("collects a file that no row names, but not from under another sweep that has just sent it", async () => {
  const store = await withFile();
  const folder = fileFolderOf(store);
  folder.collectAll();
  const other = new Arrivals(store, 2);
  expect(await other.write(file, 0, Buffer.of())).toBe(10);
  store.client.exec("DELETE FROM attempt_files");
  folder.collect([file.hash]);
  expect(folder.list()).toEqual([]);
  expect(store.write(() => other.admit([file]))).toEqual([file]);
});

it("leaves the files of a database that was moved away, which takes them along, as does its copy", async () => {
  const first = await withFile();
  first.close();
  renameSync(first.path, `${first.path}.moved`);
  copyFileSync(`${first.path}.moved`, `${first.path}.copied`);
  const successor = fileFolderOf(open(first.path));
  successor.collect([file.hash]);
  const folders = ["moved", "copied"].map((ending) => fileFolderOf(open(`${first.path}.${ending}`)));
  for (const folder of folders) folder.fetchFromEarlierFolders();
  rmSync(`${first.path}-files`, { recursive: true });
  for (const folder of folders) expect(readFileSync(folder.find(file.hash))).toEqual(content);
});

it("keeps the checkpoints of unfinished trials, and of the most promising stopped ones", () => {
  const store = open();
  const { client } = store;
  client.pragma("foreign_keys = OFF");
  client.exec(`INSERT INTO revisions (id, sweep, number, objective, direction, began_after, retries, confirmed_early,
    planned, version, created_at, definition, plan) VALUES (1, 1, 1, '', '', 0, 0, 0, 0, '', 0, '', '')`);
  const statuses = ["ok", "failed", ...Array(12).fill("pruned"), undefined];
  for (const [id, status] of statuses.entries()) {
    client.prepare("INSERT INTO checkpoints VALUES (:id, 1, 1, 1, 5, :id, 0, '{}', '[]', 1e9)").run({ id });
    const columns = "instance, configuration, seed, status, seconds, worker, run, finished_at";
    if (status) client.prepare(`INSERT INTO attempts (${columns}) VALUES (1, ?, 1, ?, 0, 0, 0, 0)`).run(id, status);
  }
  const left = () => client.prepare("SELECT configuration FROM checkpoints ORDER BY 1").pluck().all();
  dropUselessCheckpoints(store, { id: 1, sweepId: 1 }, false);
  expect(left()).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 14]);
  dropUselessCheckpoints(store, { id: 1, sweepId: 1 }, true);
  expect(left()).toEqual([]);
});
