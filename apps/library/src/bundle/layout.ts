import { dirname, join, relative, resolve } from "node:path";

/** Holds the files that a sweep names by an absolute path, from beyond its own folder. */
const OUTSIDE = "outside";

/** Stands in for the folder of a sweep that was uploaded. It is deep enough for any `../`. */
export const NO_FOLDER = "/sweep".repeat(20);

/** Installed packages are found above the sweep file's folder as well as in it. */
const PACKAGES_ABOVE = /^(\.\.\/)+(?=node_modules\/)/;

/** Where in a bundle each of the original host's paths lies. */
export class Layout {
  /** The original folder that the bundle's own stands for. */
  readonly root: string;

  /** `folder` held the sweep file. Paths in `texts` may lead above it, and then the bundle starts that much higher. */
  constructor(
    readonly folder: string,
    texts: readonly string[],
  ) {
    let levels = 0;
    for (const [run] of texts.join("\n").matchAll(/(?<![\w.])(\.\.\/)+(?!\.\.\/|node_modules\/)/g)) {
      levels = Math.max(levels, run.length / "../".length);
    }
    this.root = resolve(folder, "../".repeat(levels));
  }

  /** The absolute path for one that is relative to the sweep file. */
  resolve(path: string): string {
    return resolve(this.folder, path.replace(PACKAGES_ABOVE, ""));
  }

  isInside(path: string, folder = this.root): boolean {
    return !/^\.\.(\/|$)/.test(relative(folder, path));
  }

  /** Relative to the bundle, which it never leaves. */
  placeOf(path: string): string {
    return this.isInside(path) ? relative(this.root, path) || "." : join(OUTSIDE, resolve(path));
  }

  /** The path to write in a file of the sweep's folder, for a place in the bundle. */
  reach(place: string): string {
    const path = relative(join("/", this.placeOf(this.folder)), join("/", place));
    return path === "" ? "." : dirname(path).startsWith("..") || path === ".." ? path : `./${path}`;
  }
}
