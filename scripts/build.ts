// Builds dist/: the programs, the dashboard, their notices, the JSON Schema and the type declarations.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { sweepJsonSchema } from "@sweeplab/core";
import { build } from "esbuild";
import { globSync } from "tinyglobby";
import { catalog } from "../apps/library/src/catalog.ts";
import { bundlePrograms } from "./bundle-programs.ts";
import { noticesFor } from "./notices.ts";

rmSync("dist", { recursive: true, force: true });

const programs = await bundlePrograms("dist");

const dashboard = await build({
  entryPoints: ["main.tsx", "styles/style.css", "index.html", "icon.svg"].map((file) => `apps/dashboard/src/${file}`),
  entryNames: "[name]",
  outdir: "dist/dashboard",
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2023",
  sourcemap: true,
  sourcesContent: false,
  metafile: true,
  logLevel: "warning",
});
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesFor([...programs, dashboard.metafile]));

// The editor offers the examples that need no other file.
const examples = globSync("examples/**/*.yaml")
  .sort()
  .map((path) => ({ name: basename(path, ".yaml"), text: readFileSync(path, "utf8") }))
  .filter(({ text }) => /^solvers:/m.test(text) && !/^[^#\n]*\b(file|python|module|command):/m.test(text));
writeFileSync("dist/dashboard/examples.json", JSON.stringify(examples));

chmodSync("dist/cli.js", 0o755);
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
