import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import { type BuildFiles, digestOf, type WorkerBuild } from "../apps/library/src/borrowing/ssh/build-files.ts";

const ON_HOST = "apps/library/src/borrowing/ssh/on-host";

/** A worker that sends its results through Redis opens no database, so it needs no binary for the host's CPU. */
const withoutSqlite: Plugin = {
  name: "without-sqlite",
  setup(bundler) {
    bundler.onResolve({ filter: /^better-sqlite3$/ }, ({ path }) => ({ path, namespace: "absent" }));
    bundler.onLoad({ filter: /./, namespace: "absent" }, () => ({
      contents: 'export default class { constructor() { throw new Error("a worker over SSH has no SQLite"); } }',
    }));
  },
};

/**
 * Writes ssh-worker.json, which `--ssh` puts on other hosts: a worker with all its libraries, in JavaScript alone.
 * `others` are the paths of the programs that a worker starts, and of the files that those read.
 */
export async function bundleSshWorker(
  options: BuildOptions & { outdir: string; plugins: Plugin[] },
  others: string[],
): Promise<Metafile[]> {
  const [worker, installer] = await Promise.all([
    build({
      ...options,
      entryPoints: { worker: `${ON_HOST}/worker.ts` },
      // Only planning loads esbuild. msgpackr does without its optional binary.
      external: ["esbuild", "msgpackr-extract"],
      plugins: [withoutSqlite, ...options.plugins],
      metafile: true,
      write: false,
    }),
    build({
      entryPoints: [`${ON_HOST}/install.ts`],
      bundle: true,
      minify: true,
      metafile: true,
      platform: "node",
      target: "node20",
      write: false,
    }),
  ]);
  const files: BuildFiles = [["package.json", '{"type":"module"}']];
  for (const { path, text } of worker.outputFiles) files.push([basename(path), text]);
  for (const path of others) files.push([basename(path), readFileSync(path, "utf8")]);
  const workerBuild: WorkerBuild = {
    installer: installer.outputFiles[0]!.text,
    digest: digestOf(files),
    archive: gzipSync(JSON.stringify(files)).toString("base64"),
  };
  writeFileSync(join(options.outdir, "ssh-worker.json"), JSON.stringify(workerBuild));
  return [worker.metafile, installer.metafile];
}
