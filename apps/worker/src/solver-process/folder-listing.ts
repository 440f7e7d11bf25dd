import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join } from "node:path";

/** Everything in a folder by relative path, each folder before its content. Links are not followed. */
export function listFolder(root: string): Map<string, Stats> {
  const listing = new Map<string, Stats>();
  const folders = [""];
  for (const folder of folders) {
    for (const name of readdirSync(join(root, folder)).sort()) {
      const path = join(folder, name);
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      if (stats) listing.set(path, stats);
      if (stats?.isDirectory()) folders.push(path);
    }
  }
  return listing;
}
