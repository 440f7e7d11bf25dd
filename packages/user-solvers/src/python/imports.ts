// Finds the user's own files that a Python module needs, as `import` would.
import { basename, dirname, isAbsolute, join } from "node:path";
import type { Files } from "@sweeplab/core";
import { type Import, importsOf, pathsOf, type Statement, statementsOf } from "./source.ts";

/** Where a "src layout" keeps its packages. */
export const SOURCE_FOLDER = "src";

const PACKAGE_FILE = "__init__.py";

/** Such as `fast.cpython-311-x86_64-linux-gnu.so`. */
const MODULE_ENDING = /(\.py|(\.[^.]+)?\.so)$/;

const GLOB_CHARACTER = /[()[\]{}!*+?@|\\]/g;

const CHANGES_PATH = /\bsys\.path\b|\baddsitedir\b/;

/** Gathers the local modules that are imported, wherever in a file that happens. Installed ones are passed over. */
export class LocalModules {
  /** By path. A compiled module has no statements. */
  readonly found = new Map<string, { content: Uint8Array; statements: Statement[] }>();
  private readonly listings = new Map<string, Promise<string[]>>();
  /** Folders that the code may put on sys.path itself. */
  private readonly addedRoots = new Set<string>();

  constructor(private readonly files: Files) {}

  async isPackage(folder: string): Promise<boolean> {
    return (await this.modulesIn(folder)).includes(join(folder, PACKAGE_FILE));
  }

  /** The files of the module at a path without its ending. A package comes before a file of the same name. */
  async filesOf(path: string): Promise<string[]> {
    if (await this.isPackage(path)) return [join(path, PACKAGE_FILE)];
    return (await this.modulesIn(dirname(path))).filter((file) => file.replace(MODULE_ENDING, "") === path);
  }

  /** Adds a module and all that it imports from `roots`, and gives the roots that held anything. */
  async addAll(module: string, roots: readonly string[]): Promise<Set<string>> {
    const used = new Set<string>();
    const addAbsolute = async (wanted: Import): Promise<void> => {
      for (const root of [...roots, ...this.addedRoots]) {
        if (!(await this.addFrom(root, wanted))) continue;
        used.add(root);
        if (!this.addedRoots.has(root) && (await this.filesOf(join(root, wanted.parts[0] ?? ""))).length > 0) return;
      }
    };
    await addAbsolute({ level: 0, parts: module.split("."), names: [] });
    // Iterating a map also visits what is added meanwhile.
    for (const [file, { statements }] of this.found) {
      for (const statement of statements) {
        for (const wanted of importsOf(statement)) {
          if (wanted.level > 0) await this.addFrom(join(file, "../".repeat(wanted.level), "."), wanted);
          else if (wanted.parts.length > 0) await addAbsolute(wanted);
        }
      }
    }
    return used;
  }

  /** Whether anything that it names lies in `root`. A folder without __init__.py is a namespace package. */
  private async addFrom(root: string, { parts, names }: Import): Promise<boolean> {
    const module = join(root, ...parts);
    const paths = [
      ...parts.map((_, index) => join(root, ...parts.slice(0, index + 1))),
      ...names.flatMap((name) => (name === "*" ? [] : join(module, name))),
    ];
    const files = (await Promise.all(paths.map((path) => this.filesOf(path)))).flat();
    if (names.includes("*")) files.push(...(await this.modulesIn(module)));
    for (const file of files) await this.add(file);
    return files.length > 0;
  }

  private async add(file: string): Promise<void> {
    if (this.found.has(file)) return;
    const content = await this.files.read(file);
    const statements = file.endsWith(".py") ? statementsOf(content) : [];
    this.found.set(file, { content, statements });
    if (!statements.some(({ code }) => CHANGES_PATH.test(code))) return;
    // Such code starts from the current folder or from __file__, and often builds the path in an earlier statement.
    const building = statements.filter(({ code }) => CHANGES_PATH.test(code) || code.includes("__file__"));
    const paths = [
      ".",
      ...building
        .flatMap(pathsOf)
        .flat()
        .filter((path) => !isAbsolute(path)),
    ];
    for (const base of [".", ...foldersAround(file)]) for (const path of paths) this.addedRoots.add(join(base, path));
  }

  private modulesIn(folder: string): Promise<string[]> {
    const pattern = join(folder.replace(GLOB_CHARACTER, "\\$&"), "*.{py,so}");
    // Matches are relative to the sweep file, which drops a detour such as ../project.
    const listing =
      this.listings.get(pattern) ??
      this.files.match(pattern).then((paths) => paths.map((path) => join(folder, basename(path))));
    this.listings.set(pattern, listing);
    return listing;
  }
}

/** Those that code reaches from `__file__`: the file's own folder and the two above it. */
const foldersAround = (file: string): string[] => ["..", "../..", "../../.."].map((up) => join(file, up));
