// Every slot starts a solver process, and starts another after each crash, so its start-up time matters most. Bundled
// with the other programs, it and its watchdog thread would each load chunks that hold all of the planning code too.
import { type BuildOptions, build, type Metafile } from "esbuild";

/** Writes solver-process.js and watchdog.js, which need no installed package. */
export async function bundleSolverProcess(options: BuildOptions): Promise<Metafile[]> {
  const entries = ["apps/library/src/solver-process.ts", "apps/worker/src/solver-process/watchdog.ts"];
  const bundle = (entry: string) =>
    build({
      ...options,
      entryPoints: [entry],
      chunkNames: "solver-[name]-[hash]",
      // Users' solvers are prepared by modules of this name, which only planning imports.
      external: ["*/prepare.ts"],
      metafile: true,
    });
  return (await Promise.all(entries.map(bundle))).map(({ metafile }) => metafile);
}
