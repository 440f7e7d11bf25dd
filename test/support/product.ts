import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { onTestFinished, vi } from "vitest";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Results are read through the built library, since starting a command for each look takes far longer. */
const library = () => import("../../dist/index.js");

const outsideEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("SWEEPLAB_")));

/** A user's empty folder, in which the built command runs. It and its processes go when the test ends. */
export function project(files = {}, cli = CLI, atEnd = onTestFinished) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "sweeplab-test-")));
  const started = [];
  atEnd(async () => {
    for (const child of started) child.kill("SIGKILL");
    await Promise.all(started);
    for (const made of [folder, `${folder}-cache`]) rmSync(made, { recursive: true, force: true });
  });

  const path = (name) => join(folder, name);

  /** Objects are written as JSON, which is also YAML. */
  function write(name, content) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(
      path(name),
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }

  /** Starts `sweeplab ...args`. Await it for `{exitCode, stdout, stderr}`; it never throws. */
  function start(args, { env = {}, prefix = [] } = {}) {
    const [program, ...rest] = [...prefix, process.execPath, cli, ...args.map(String)];
    const child = execa(program, rest, {
      cwd: folder,
      reject: false,
      extendEnv: false,
      env: { ...outsideEnv, XDG_CACHE_HOME: `${folder}-cache`, ...env },
    });
    started.push(child);
    return child;
  }

  const sweeplab = (...args) => start(args);

  /** Runs a command that has to end with one of `statuses`, and parses its output. */
  async function json(args, statuses = [0]) {
    const { exitCode, stdout, stderr } = await start(args);
    if (!statuses.includes(exitCode)) throw new Error(`sweeplab ${args.join(" ")} ended with ${exitCode}: ${stderr}`);
    return JSON.parse(stdout);
  }

  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    folder,
    path,
    write,
    start,
    sweeplab,
    /** The counts of a run that ends with or without failed trials. */
    run: (file, ...flags) => json(["run", file, "--json", ...flags], [0, 1]),
    query: async (sql, db = "sweeplab.db") => (await library()).query(sql, { db: resolve(folder, db) }),
    status: async (db = "sweeplab.db") =>
      (await (await library()).sweepStatus(undefined, { db: resolve(folder, db) }))[0],
    /** Every result in a fixed order, without the columns that say where and when it ran. */
    async results(db = "sweeplab.db") {
      const rows = await this.query(
        "SELECT * FROM results ORDER BY sweep, stage, solver, configuration, instance, seed",
        db,
      );
      return rows.map(({ trial: _trial, seconds: _seconds, worker: _worker, ...rest }) => rest);
    },
  };
}

/** Resolves when a started command has written `text` to standard error. */
export function said(child, text) {
  return new Promise((resolve, reject) => {
    let heard = "";
    child.stderr.on("data", (chunk) => {
      heard += chunk;
      if (heard.match(text)) resolve(heard);
    });
    child.then(({ stderr }) => reject(new Error(`it ended without saying ${text}: ${stderr}`)));
  });
}

/** Resolves with the first truthy answer of `check`, for states that no event announces. It may throw meanwhile. */
export const until = (check, timeout = 60_000) =>
  vi.waitFor(
    async () => {
      const answer = await check();
      if (!answer) throw new Error(`still waiting for ${check}`);
      return answer;
    },
    { timeout, interval: 100 },
  );
