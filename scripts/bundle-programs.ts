import { cpSync } from "node:fs";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { bundleSolverProcess } from "./bundle-solver-process.ts";
import { bundleSshWorker } from "./bundle-ssh-worker.ts";

/** zod's messages in other languages are half its size, and every process would parse them. */
const englishOnly: Plugin = {
  name: "english-only",
  setup: (bundler) =>
    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

/** Bundles the workspaces into one flat folder, where each entry finds the others and the migrations beside itself. */
export async function bundlePrograms(outdir: string, plugins: Plugin[] = []): Promise<Metafile[]> {
  const common = {
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    plugins: [englishOnly, ...plugins],
    // Bundled CommonJS libraries still call require for Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    metafile: true,
    logLevel: "warning",
  } satisfies BuildOptions;
  // Node reads source maps only under --enable-source-maps.
  const withMaps = { ...common, sourcemap: true, sourcesContent: false };
  const solverProcess = await bundleSolverProcess(withMaps);
  const programs = await build({
    ...withMaps,
    entryPoints: {
      cli: "apps/cli/src/main.ts",
      index: "apps/library/src/index.ts",
      "job-process": "apps/server/src/processes/job-process.ts",
      "job-watchdog": "apps/server/src/processes/job-watchdog.ts",
      "supervisor-process": "apps/server/src/processes/supervisor-process.ts",
      "loads-thread": "apps/library/src/schedules/loads-thread.ts",
      "module-inspector": "apps/library/src/module-inspector.ts",
    },
    // zod is a dependency only for the sake of the published types; bundled, it loads several times faster.
    external: Object.keys(manifest.dependencies).filter((name) => name !== "zod"),
  });
  // A user's Node program loads this with --require, whatever its version of Node.
  await build({
    entryPoints: ["packages/user-solvers/src/commands/blocking-output.ts"],
    outfile: `${outdir}/blocking-output.cjs`,
    format: "cjs",
    target: "node10",
  });
  cpSync("packages/user-solvers/src/python/runner.py", `${outdir}/runner.py`);
  cpSync("packages/store/src/migrations", `${outdir}/migrations`, { recursive: true });
  const solverFiles = solverProcess
    .flatMap(({ outputs }) => Object.keys(outputs))
    .filter((path) => path.endsWith(".js"));
  const sshWorker = await bundleSshWorker(common, [
    ...solverFiles,
    `${outdir}/blocking-output.cjs`,
    `${outdir}/runner.py`,
  ]);
  return [programs.metafile, ...solverProcess, ...sshWorker];
}
