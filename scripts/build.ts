// Bundles the workspaces into one flat dist/, where each entry finds the others and the migrations beside itself.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { sweepJsonSchema } from "@sweeplab/core";
import { build, type Plugin } from "esbuild";
import { globSync } from "tinyglobby";
import { catalog } from "../apps/library/src/catalog.ts";
import manifest from "../package.json" with { type: "json" };

/** zod's messages in other languages are half its size, and every process would parse them. */
const englishOnly: Plugin = {
  name: "english-only",
  setup: (bundler) =>
    bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

rmSync("dist", { recursive: true, force: true });

await build({
  entryPoints: {
    cli: "apps/cli/src/main.ts",
    index: "apps/library/src/index.ts",
    "job-process": "apps/server/src/processes/job-process.ts",
    "job-watchdog": "apps/server/src/processes/job-watchdog.ts",
    "supervisor-process": "apps/server/src/processes/supervisor-process.ts",
    "solver-process": "apps/library/src/solver-process.ts",
    "loads-thread": "apps/library/src/schedules/loads-thread.ts",
    "module-inspector": "apps/library/src/module-inspector.ts",
    watchdog: "apps/worker/src/solver-process/watchdog.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // zod is a dependency only for the sake of the published types; bundled, it loads several times faster.
  external: Object.keys(manifest.dependencies).filter((name) => name !== "zod"),
  plugins: [englishOnly],
  // Bundled CommonJS libraries still call require for Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  logLevel: "warning",
});

await build({
  entryPoints: ["main.tsx", "styles/style.css", "index.html", "icon.svg"].map((file) => `apps/dashboard/src/${file}`),
  entryNames: "[name]",
  outdir: "dist/dashboard",
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2023",
  logLevel: "warning",
});
// The editor offers the examples that need no other file.
const examples = globSync("examples/**/*.yaml")
  .sort()
  .map((path) => ({ name: basename(path, ".yaml"), text: readFileSync(path, "utf8") }))
  .filter(({ text }) => /^solvers:/m.test(text) && !/^[^#\n]*\b(file|module|command):/m.test(text));
writeFileSync("dist/dashboard/examples.json", JSON.stringify(examples));

chmodSync("dist/cli.js", 0o755);
cpSync("packages/user-solvers/src/commands/blocking-output.cjs", "dist/blocking-output.cjs");
cpSync("packages/store/src/migrations", "dist/migrations", { recursive: true });
writeFileSync("dist/sweep.schema.json", `${JSON.stringify(sweepJsonSchema(catalog.problems), null, 2)}\n`);

execFileSync("tsc", ["--project", "tsconfig.types.json"], { stdio: "inherit" });
// The workspaces are not published, so declarations have to reach each other by path.
for (const file of globSync("dist/types/**/*.d.ts")) {
  const text = readFileSync(file, "utf8").replace(/"(@sweeplab\/[\w/-]+)"/g, (_, specifier: string) => {
    const source = relative(".", fileURLToPath(import.meta.resolve(specifier)));
    return `"./${relative(dirname(file), `dist/types/${source.replace(/\.ts$/, ".js")}`)}"`;
  });
  // The store's insides mention libraries whose types a consumer lacks. No public type rests on them.
  writeFileSync(file, /["'](drizzle-orm|better-sqlite3)/.test(text) ? `// @ts-nocheck\n${text}` : text);
}
