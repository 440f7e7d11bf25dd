// Builds dist/: the programs, the dashboard, their notices and the JSON Schema.
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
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
