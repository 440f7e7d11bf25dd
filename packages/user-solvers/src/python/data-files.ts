// A script that opens "iris.csv" expects it to be there, so such files travel with it.
import { dirname, isAbsolute, join } from "node:path";
import type { Files } from "@sweeplab/core";
import { pathsOf, STRING, type Statement } from "./source.ts";

const HAS_EXTENSION = /[^/]\.[a-z]\w{0,11}$/i;

const WRITING_CALL =
  /\b(save\w*|dump|to_(csv|json|parquet|pickle|excel|feather|hdf)|\w*Writer|FileHandler|basicConfig)\(/;
const WRITE_MODE = /^[wax][bt+]{0,2}$/;

/** What a statement seems to do with the path that ends in its string number `index`. */
function useOf({ code, strings }: Statement, index: number): "reads" | "writes" | "is the trial's own" {
  const parts = code.split(STRING);
  const before = parts.slice(0, index + 1).join();
  if (/\.folder\b/.test(before)) return "is the trial's own";
  const hasMode = /\bopen\(/.test(code) && WRITE_MODE.test(strings[index + 1] ?? "");
  return hasMode || WRITING_CALL.test(before) || /^\)\.write_/.test(parts[index + 1]!) ? "writes" : "reads";
}

/**
 * The files that modules name, from the sweep file's folder or their own. Outputs are left out, or else running the
 * script by hand would make new trials.
 */
export async function dataFilesOf(
  modules: ReadonlyMap<string, { statements: Statement[] }>,
  files: Files,
  outputs: readonly string[],
): Promise<string[]> {
  const found = { reads: new Set<string>(), writes: new Set(outputs) };
  for (const [file, { statements }] of modules) {
    for (const statement of statements) {
      const bases = [".", dirname(file), ...(statement.code.includes("__file__") ? [join(file, "../..")] : [])];
      for (const [index, paths] of pathsOf(statement).entries()) {
        if (!HAS_EXTENSION.test(paths[0] ?? "")) continue;
        const use = useOf(statement, index);
        if (use === "is the trial's own") continue;
        for (const path of paths) if (!isAbsolute(path)) for (const base of bases) found[use].add(join(base, path));
      }
    }
  }
  const inputs: string[] = [];
  for (const path of found.reads) if (!found.writes.has(path) && (await files.isSmallInput?.(path))) inputs.push(path);
  return inputs;
}
