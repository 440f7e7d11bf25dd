// Node's and TypeScript's rules for finding an import, over `Files`, since uploaded files lie on no disk.
import { realpath } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { type Files, isFile } from "@sweeplab/core";
import { type Package, exports as resolveExports, imports as resolveImports } from "resolve.exports";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json", ".node"];

/** How far above the sweep file's folder packages are looked for. */
const MAX_LEVELS_UP = 16;

export class Resolver {
  constructor(private readonly files: Files) {}

  /** The file that `specifier` means in a file in `folder`. Paths are relative to the sweep file. */
  async find(specifier: string, folder: string, require: boolean): Promise<string | undefined> {
    if (isAbsolute(specifier)) {
      return this.files.folder === undefined ? undefined : this.inPath(relative(this.files.folder, specifier));
    }
    if (/^\.\.?(\/|$)/.test(specifier)) return this.inPath(join(folder, specifier));
    if (specifier.startsWith("#")) return this.inOwnPackage(specifier, folder, require);
    const [, name = "", inner = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    for (const ancestor of ancestorsOf(folder)) {
      const linked = join(ancestor, "node_modules", name);
      const manifest = await this.manifestIn(linked);
      if (!manifest) continue;
      const root = await this.followLinks(linked);
      const [exported = inner] = resolveExports(manifest, `.${inner}`, { require }) ?? [];
      return this.inPath(join(root, exported));
    }
    return undefined;
  }

  private async inOwnPackage(specifier: string, folder: string, require: boolean): Promise<string | undefined> {
    for (const ancestor of ancestorsOf(folder)) {
      const manifest = await this.manifestIn(ancestor);
      if (!manifest) continue;
      const [target] = resolveImports(manifest, specifier, { require }) ?? [];
      return target === undefined ? undefined : this.find(target, ancestor, require);
    }
    return undefined;
  }

  private async inPath(path: string): Promise<string | undefined> {
    const asSource = path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2");
    const file = await this.firstFile([path, asSource, ...withExtensions(path)]);
    if (file !== undefined) return file;
    const main = join(path, (await this.manifestIn(path))?.main ?? "index");
    return this.firstFile([main, ...withExtensions(main), ...withExtensions(join(main, "index"))]);
  }

  private async firstFile(paths: string[]): Promise<string | undefined> {
    for (const path of paths) if (await isFile(this.files, path)) return path;
    return undefined;
  }

  private async manifestIn(folder: string): Promise<Package | undefined> {
    const path = join(folder, "package.json");
    if (!(await isFile(this.files, path))) return undefined;
    return JSON.parse(new TextDecoder().decode(await this.files.read(path)));
  }

  /** A linked package, as pnpm installs them, finds its own dependencies beside its real folder. */
  private async followLinks(path: string): Promise<string> {
    const { folder } = this.files;
    return folder === undefined ? path : relative(await realpath(folder), await realpath(resolve(folder, path)));
  }
}

const withExtensions = (path: string): string[] => EXTENSIONS.map((extension) => path + extension);

function* ancestorsOf(folder: string): Iterable<string> {
  let ancestor = folder;
  for (; !/^(\.|(\.\.\/)*\.\.)$/.test(ancestor); ancestor = dirname(ancestor)) yield ancestor;
  for (let level = 0; level < MAX_LEVELS_UP; level++, ancestor = join(ancestor, "..")) yield ancestor;
}
