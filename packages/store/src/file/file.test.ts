import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Store } from "../store.ts";
import { replaceByCopies } from "./copy.ts";
import { Lease } from "./lease.ts";
import { lockFolderOf } from "./names.ts";
import { inodeOf } from "./raw-file.ts";
import { isDatabaseFile } from "./recognise.ts";

const RELEASED = new URL("../../../../test/fixtures/format-2.db", import.meta.url);

function folder() {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "sweeplab-file-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  return (name) => join(root, name);
}

function open(path) {
  const store = Store.open(path, { create: true });
  onTestFinished(() => store.close());
  return store;
}

/** In another process, since reading an open database in this one would drop its locks. */
const cp = (source, target) => execFileSync("cp", [source, target]);

/** What a crash at this moment would leave. */
function snapshot(source, target) {
  for (const ending of ["", "-wal"]) cp(`${source}${ending}`, `${target}${ending}`);
}

const ADD = "CREATE TABLE IF NOT EXISTS notes (text); INSERT INTO notes VALUES (hex(randomblob(3000)))";
const add = (store, times = 1) => {
  for (let time = 0; time < times; time++) store.write(() => store.client.exec(ADD));
};
const notes = ({ client }) => client.prepare("SELECT count(*) FROM notes").pluck().get();

/** A database with one note in its main file, and three more that a reader keeps from leaving the log. */
function withLoggedNotes(path) {
  const store = open(path);
  add(store);
  store.client.pragma("wal_checkpoint(TRUNCATE)");
  store.reader.exec("BEGIN; SELECT count(*) FROM notes");
  add(store, 3);
  return store;
}

describe("a log beside a main file", () => {
  it("is accepted after any commit, checkpoint or vacuum of two writers", () => {
    const path = folder();
    const [first, second] = [open(path("a.db")), open(path("a.db"))];
    const checkpoint = () => first.client.pragma("wal_checkpoint(PASSIVE)");
    const vacuum = () => second.client.exec("VACUUM");
    const [one, two] = [() => add(first), () => add(second)];
    [one, two, checkpoint, two, one, checkpoint, vacuum, one, checkpoint, two, one].forEach((step, index) => {
      step();
      snapshot(path("a.db"), path(`${index}.db`));
      expect(notes(open(path(`${index}.db`)))).toBe(notes(first));
    });
  });

  it("is accepted up to a frame that was not written whole", () => {
    const path = folder();
    withLoggedNotes(path("a.db"));
    snapshot(path("a.db"), path("b.db"));
    fs.truncateSync(path("b.db-wal"), fs.statSync(path("b.db-wal")).size - 100);
    expect(notes(open(path("b.db")))).toBe(3);
  });

  it.each([
    ["another database", (path) => add(open(path("other.db")))],
    [
      "a later state",
      (path, store) => {
        store.reader.exec("COMMIT");
        add(store);
        store.close();
        cp(path("a.db"), path("other.db"));
      },
    ],
    [
      "a copy that went its own way",
      (path) => {
        cp(path("a.db"), path("other.db"));
        fs.renameSync(path("a.db-wal"), path("hidden"));
        const other = open(path("other.db"));
        fs.renameSync(path("hidden"), path("a.db-wal"));
        add(other);
        other.close();
      },
    ],
    ["a compacted copy", (path, store) => store.client.prepare("VACUUM INTO ?").run(path("other.db"))],
    ["a database of the release", (path) => fs.copyFileSync(RELEASED, path("other.db"))],
  ])("is refused beside %s", (_, make) => {
    const path = folder();
    const store = withLoggedNotes(path("a.db"));
    snapshot(path("a.db"), path("b.db"));
    make(path, store);
    cp(path("other.db"), path("b.db"));
    expect(() => open(path("b.db"))).toThrow("does not belong");
  });

  it("is judged by its content if it has no stamps", () => {
    const path = folder();
    fs.writeFileSync(path("a.db"), fs.readFileSync(RELEASED));
    const release = new Database(path("a.db"));
    onTestFinished(() => release.close());
    for (let note = 0; note < 20; note++) release.exec(ADD);
    release.pragma("wal_checkpoint(TRUNCATE)");
    release.exec(ADD);
    for (const name of ["whole.db", "restored.db"]) snapshot(path("a.db"), path(name));
    fs.writeFileSync(path("restored.db"), fs.readFileSync(RELEASED));
    expect(notes(open(path("whole.db")))).toBe(21);
    expect(() => open(path("restored.db"))).toThrow("does not belong");
  });

  it("is kept beside an emptied file", () => {
    const path = folder();
    withLoggedNotes(path("a.db"));
    snapshot(path("a.db"), path("b.db"));
    fs.truncateSync(path("b.db"));
    expect(() => open(path("b.db"))).toThrow("holds its latest results");
    expect(fs.existsSync(path("b.db-wal"))).toBe(true);
  });
});

describe("a main file without its log", () => {
  it("takes a copy of the log from where it was written", () => {
    const path = folder();
    withLoggedNotes(path("a.db"));
    cp(path("a.db"), path("b.db"));
    expect(notes(open(path("b.db")))).toBe(4);
  });

  /** How many notes it has, and whether opening it warns of lost results. */
  function opened(path) {
    const notice = vi.spyOn(process.stderr, "write").mockClear().mockReturnValue(true);
    return [notes(open(path)), notice.mock.calls.join().includes("may lack")];
  }

  it("is reported if the log is lost, but not once a reader has applied it", () => {
    const path = folder();
    const store = withLoggedNotes(path("a.db"));
    snapshot(path("a.db"), path("crashed.db"));
    cp(path("a.db"), path("early.db"));
    store.reader.exec("COMMIT");
    store.close();
    open(path("crashed.db")).close();
    cp(path("crashed.db"), path("late.db"));
    expect(opened(path("early.db"))).toEqual([1, true]);
    expect(opened(path("late.db"))).toEqual([4, false]);
  });

  it("is not reported if its writer saw it move, and stored everything in it", () => {
    const path = folder();
    const store = open(path("a.db"));
    add(store, 3);
    fs.renameSync(path("a.db"), path("moved.db"));
    let added = 3;
    expect(() => {
      for (;;) {
        added++;
        add(store);
      }
    }).toThrow("Every stored result is in");
    store.close();
    expect(opened(path("moved.db"))).toEqual([added, false]);
  });

  it("stays as it was if it is a backup of a closed database", () => {
    const path = folder();
    const earlier = open(path("a.db"));
    add(earlier);
    earlier.close();
    cp(path("a.db"), path("backup.db"));
    const store = open(path("a.db"));
    store.reader.exec("BEGIN; SELECT count(*) FROM notes");
    add(store);
    expect(notes(open(path("backup.db")))).toBe(1);
  });
});

it("keeps a holder that wakes in the middle of a write from reaching the database", () => {
  const path = folder();
  const store = withLoggedNotes(path("a.db"));
  store.reader.exec("COMMIT");
  store.client.exec(`BEGIN IMMEDIATE; ${ADD}`);
  replaceByCopies(path("a.db"), () => {});
  store.client.exec("COMMIT; PRAGMA wal_checkpoint(TRUNCATE)");
  snapshot(path("a.db"), path("b.db"));
  expect(notes(open(path("b.db")))).toBe(4);
});

it("makes a new database at a path whose deleted one is still open", () => {
  const path = folder();
  const idle = open(path("a.db"));
  add(idle);
  idle.client.pragma("wal_checkpoint(TRUNCATE)");
  fs.rmSync(path("a.db"));
  const fresh = open(path("a.db"));
  add(fresh, 2);
  idle.close();
  add(fresh);
  expect(notes(open(path("a.db")))).toBe(3);
});

it("recognises a database and its side files, whatever their names", () => {
  const path = folder();
  open(path("results"));
  for (const name of ["data.db", "data.db-wal"]) fs.writeFileSync(path(name), "a user's");
  const ours = fs.readdirSync(path(""), { recursive: true }).filter((name) => isDatabaseFile(path(name)));
  expect(ours).toEqual(fs.readdirSync(path(""), { recursive: true }).filter((name) => name.includes("results")));
});

it("waits for a holder that has deleted the log in closing, and refuses one that stays without it", () => {
  const path = folder()("a.db");
  Store.open(path, { create: true }).close();
  const closing = Lease.acquire(path);
  onTestFinished(() => closing.release());
  closing.recordInodes([inodeOf(path), "1", "2"]);
  expect(() => open(path)).toThrow("was removed while it is open");

  // Opening blocks this thread, so another process ends the lease meanwhile.
  const lease = fs.readdirSync(lockFolderOf(path)).find((name) => name.endsWith(".lease"));
  spawn("sh", ["-c", 'sleep 0.2; rm "$0"', join(lockFolderOf(path), lease)]);
  add(open(path));
});
