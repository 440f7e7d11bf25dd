// A script that opens "iris.csv" expects it to be there, so such files travel with it.
import { dirname, isAbsolute, join } from "node:path";
import type { Files } from "@sweeplab/core";
import { pathsOf, type Statement } from "./source.ts";

const HAS_EXTENSION = /[^/]\.[a-z]\w{0,11}$/i;

const WRITES = /\.folder\b|\b(save\w*|dump|to_[a-z]+|write\w*|\w*Writer|FileHandler|basicConfig)\(/;
const WRITE_MODE = /^[wax][bt+]{0,2}$/;

const writes = ({ code, strings }: Statement): boolean =>
  WRITES.test(code) || (/\bopen\(/.test(code) && strings.some((text) => WRITE_MODE.test(text)));

/** The files that modules name, from the sweep file's folder or their own, and that none of them seems to write. */
export async function dataFilesOf(modules: Map<string, { statements: Statement[] }>, files: Files): Promise<string[]> {
  const [named, written] = [new Set<string>(), new Set<string>()];
  for (const [file, { statements }] of modules) {
    for (const statement of statements) {
      const paths = pathsOf(statement).filter((path) => HAS_EXTENSION.test(path) && !isAbsolute(path));
      if (paths.length === 0) continue;
      const bases = [".", dirname(file), ...(statement.code.includes("__file__") ? [join(file, "../..")] : [])];
      const found = writes(statement) ? written : named;
      for (const base of bases) for (const path of paths) found.add(join(base, path));
    }
  }
  const inputs: string[] = [];
  for (const path of named) if (!written.has(path) && (await files.isSmallInput?.(path))) inputs.push(path);
  return inputs;
}
