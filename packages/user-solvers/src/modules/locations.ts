// In a bundle, every file would take the bundle's location for its own, and so miss the data files beside it.
import { hashBytes } from "@sweeplab/core";

const MENTION = /import\.meta|__dirname|__filename/;

/** One line, so that it leaves the source map alone. CommonJS code also expects `require`. */
const HELPERS = [
  'import { createRequire as __requireAt } from "node:module";',
  'import { dirname as __folderOf, resolve as __resolve } from "node:path";',
  'import { fileURLToPath as __pathOf, pathToFileURL as __urlOf } from "node:url";',
  "globalThis.require ??= __requireAt(import.meta.url);",
  "const __locate = (path) => { const filename = __resolve(__folderOf(__pathOf(import.meta.url)), path);",
  "return { filename, dirname: __folderOf(filename), url: __urlOf(filename).href }; };",
].join(" ");

/** Gives each bundled file that asks where it is an `import.meta`, `__dirname` and `__filename` of its own. */
export class Locations {
  private readonly paths = new Set<string>();

  /** What esbuild has to replace in a file, if anything. `path` is absolute, or relative to the bundle. */
  definitionsFor(source: string, path: string): Record<string, string> | undefined {
    if (!MENTION.test(source)) return undefined;
    this.paths.add(path);
    const meta = nameOf(path);
    return { "import.meta": meta, __dirname: `${meta}.dirname`, __filename: `${meta}.filename` };
  }

  /** The first line of the bundle. */
  get preamble(): string {
    const declarations = [...this.paths]
      .sort()
      .map((path) => `const ${nameOf(path)} = __locate(${JSON.stringify(path)});`);
    return [HELPERS, ...declarations].join(" ");
  }
}

/** A bundle without the code and the source map that bundling added. Any other text stays as it is. */
export function usersPartOf(text: string): string {
  return text.startsWith(HELPERS) ? text.slice(HELPERS.length, text.lastIndexOf("//# sourceMappingURL=")) : text;
}

const nameOf = (path: string): string => `__meta_${hashBytes(path)}`;
