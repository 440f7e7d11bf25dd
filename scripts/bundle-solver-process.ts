// Every slot starts a solver process, and starts another after each crash, so its start-up time matters most. Bundled
// with the other programs, it and its watchdog thread would each load chunks that hold all of the planning code too.
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";

/**
 * Problems declare their schemas and file readers beside the code that runs trials, and esbuild cannot tell that only
 * planning uses them. These modules replace the two libraries behind them: schemas can be declared, but not applied.
 */
const REPLACEMENTS: Record<string, string> = {
  yaml: "module.exports = {};",
  zod: `export const z = new Proxy(() => {}, {
    apply: () => z,
    get(_, key) {
      if (key === Symbol.iterator) return [].values.bind([]);
      if (key === Symbol.toPrimitive) return () => "";
      if (/parse/i.test(String(key))) throw new Error("a solver process has no zod; see bundle-solver-process.ts");
      return z;
    },
  });`,
};

const withoutPlanningLibraries: Plugin = {
  name: "without-planning-libraries",
  setup(bundler) {
    bundler.onResolve({ filter: /^(yaml|zod)$/ }, ({ path }) => ({ path, namespace: "absent" }));
    bundler.onLoad({ filter: /./, namespace: "absent" }, ({ path }) => ({ contents: REPLACEMENTS[path]! }));
  },
};

/** Writes solver-process.js and watchdog.js, which need no installed package. */
export async function bundleSolverProcess(options: BuildOptions & { plugins: Plugin[] }): Promise<Metafile[]> {
  const entries = ["apps/library/src/solver-process.ts", "apps/worker/src/solver-process/watchdog.ts"];
  const bundle = (entry: string) =>
    build({
      ...options,
      entryPoints: [entry],
      chunkNames: "solver-[name]-[hash]",
      // Users' solvers are prepared by modules of this name, which only planning imports.
      external: ["*/prepare.ts"],
      plugins: [withoutPlanningLibraries, ...options.plugins],
      metafile: true,
    });
  return (await Promise.all(entries.map(bundle))).map(({ metafile }) => metafile);
}
