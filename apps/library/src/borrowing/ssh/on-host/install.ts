// The first program on an SSH host. It sees to it that the run's build is in the cache folder, and starts its worker.
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { hostCacheFolder } from "../../../reuse/files/host-cache.ts";
import { type BuildFiles, digestOf } from "../build-files.ts";
import { stageLine } from "../protocol.ts";

/** A build in use is touched this often. One left untouched is removed, after long enough for hosts' clocks to differ. */
const TOUCH_MS = 60_000;
const UNUSED_MS = 3_600_000;

const [, digest = "", archiveLength] = process.argv;
const builds = join(hostCacheFolder(), "builds");
const folder = join(builds, digest);

/** Goes by content, since a cleaner of old files or a full disk may have left a part of it. */
function isInstalled(): boolean {
  try {
    // NFS and macOS put hidden files of their own in folders.
    const names = readdirSync(folder).filter((name) => !name.startsWith("."));
    return digestOf(names.map((name) => [name, readFileSync(join(folder, name), "utf8")])) === digest;
  } catch {
    return false;
  }
}

function receiveFiles(): BuildFiles {
  writeSync(1, stageLine("needs-build"));
  const archive = Buffer.alloc(Number(archiveLength));
  for (let received = 0; received < archive.length; ) {
    const bytes = readSync(0, archive, received, archive.length - received, null);
    if (bytes === 0) process.exit(1);
    received += bytes;
  }
  return JSON.parse(gunzipSync(Buffer.from(archive.toString(), "base64")).toString());
}

/** The folder appears whole or not at all, since other runs, and hosts that share this home, may be doing the same. */
function install(files: BuildFiles): void {
  mkdirSync(builds, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    for (const [name, text] of files) writeFileSync(join(draft, name), text);
    if (succeeds(() => renameSync(draft, folder)) || isInstalled()) return;
    succeeds(() => renameSync(folder, `${draft}-damaged`));
    renameSync(draft, folder);
  } catch (error) {
    if (!isInstalled()) throw error;
  } finally {
    for (const path of [draft, `${draft}-damaged`]) succeeds(() => rmSync(path, { recursive: true }));
  }
}

function removeUnusedBuilds(): void {
  for (const path of readdirSync(builds).map((name) => join(builds, name))) {
    if (path === folder) continue;
    succeeds(() => Date.now() - statSync(path).mtimeMs > UNUSED_MS && rmSync(path, { recursive: true }));
  }
}

function succeeds(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

// This is what the host's other users see in its process list, in place of this file's source.
process.title = "sweeplab worker";
const touch = (): boolean => succeeds(() => utimesSync(folder, new Date(), new Date()));
touch();
setInterval(touch, TOUCH_MS).unref();
succeeds(removeUnusedBuilds);
try {
  if (!isInstalled()) install(receiveFiles());
} catch (error) {
  const advice =
    "make room there, or set XDG_CACHE_HOME in its shell's start-up file to a folder that you can write to";
  writeSync(1, stageLine("failed", `sweeplab cannot be put in ${builds} (${(error as Error).message}); ${advice}`));
  process.exit(1);
}
void import(pathToFileURL(join(folder, "worker.js")).href);
