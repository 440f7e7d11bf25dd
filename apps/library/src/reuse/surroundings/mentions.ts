import { basename, dirname } from "node:path";
import { isCode } from "../files/content.ts";
import { importedWordsIn } from "./python-modules.ts";

/** Not a shell's variable, and a bare number only after a slash. */
const FILE_NAME = /(?<![$\p{L}\w.+-])(?:(?<=\/)|(?!\d+(?![\p{L}\w.+-])))[\p{L}\w.+-]+/gu;

/** The name by which other code imports or calls a file of code. */
export function stemOf(file: string): string {
  const name = basename(file);
  return name === "__init__.py" ? basename(dirname(file)) : name.replace(/\.\w+$/, "");
}

/** The names of files and folders that a solver's command and code may hold. */
export class Mentions {
  private readonly names = new Set<string>();
  private readonly imported = new Set<string>();

  /** `file` is where the text lies. A script that gives its own name, as in its usage, is not thereby called. */
  add(text: string, file?: string): void {
    const own = file === undefined ? [] : [basename(file), stemOf(file)];
    for (const name of text.match(FILE_NAME) ?? []) if (!own.includes(name)) this.names.add(name);
    for (const name of importedWordsIn(text)) if (!own.includes(name)) this.imported.add(name);
  }

  has(path: string): boolean {
    const name = basename(path);
    return (
      this.names.has(name) || (isCode(name) && (name.endsWith(".py") ? this.imported : this.names).has(stemOf(path)))
    );
  }
}
