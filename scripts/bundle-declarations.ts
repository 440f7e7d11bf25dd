// Writes the library's types as one file, the first argument, since the workspaces that declare them are not published.
// This takes longer than the whole build, so only packing and the test of the types run it.
// The plugin needs the compiler API of TypeScript 6, which is why `typescript` is that version while `tsc` is 7.
import { resolve } from "node:path";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import ts from "typescript";

const compilerOptions = {
  moduleResolution: ts.ModuleResolutionKind.NodeNext,
  // Reached through node_modules, each workspace would be compiled as a separate program.
  paths: { "@sweeplab/*": [resolve("packages/*/src/index.ts"), resolve("apps/*/src/index.ts")] },
};

const bundle = await rollup({
  input: "apps/library/src/index.ts",
  plugins: [dts({ respectExternal: true, compilerOptions })],
  // Every package but the workspaces stays an import.
  external: /^(?!@sweeplab\/|apps\/)[@\w]/,
  treeshake: { moduleSideEffects: false },
});
await bundle.write({ file: process.argv[2] });
