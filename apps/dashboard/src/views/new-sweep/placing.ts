// A browser tells a file's name, but not where it lies. The sweep's text and its other files say where it belongs.
import type { DiskFile } from "./disk.ts";

const wordsOf = (text: string): string[] =>
  (text.replace(/(^|\s)#.*/g, "").match(/[^\s"',:[\]{}]+/g) ?? []).map((word) => word.replace(/^\.\//, ""));

const topOf = (path: string): string => path.split("/")[0]!;

/** Gives chosen files their paths in the sweep, and lists the chosen folders' paths there, each ending in "/". */
export function place(chosen: DiskFile[], text: string, present: string[]): { files: DiskFile[]; folders: string[] } {
  const known = [...present, ...wordsOf(text)];

  /** The one place where the sweep has a file or folder of this name. */
  function pathOf(name: string): string | undefined {
    const paths = new Set(
      known.flatMap((path) => {
        const parts = path.split("/");
        const leading = parts.slice(0, parts.indexOf(name) + 1).join("/");
        return leading === "" || leading.includes("*") ? [] : [leading];
      }),
    );
    return paths.has(name) ? name : paths.size === 1 ? [...paths][0] : undefined;
  }

  const files: DiskFile[] = [];
  const folders: string[] = [];
  for (const top of new Set(chosen.map(({ path }) => topOf(path)))) {
    const members = chosen.filter(({ path }) => topOf(path) === top);
    const within = members.map(({ path }) => path.slice(top.length));
    const isFolder = within[0] !== "";
    const path = pathOf(top) ?? top;
    const isUsed = (folder: string): boolean => known.some((one) => one.startsWith(`${folder}/`));
    const namesMember = (rest: string): boolean => known.includes(rest) || isUsed(topOf(rest));
    // The sweep file's own folder is no part of the paths that the sweep names.
    const isOwnFolder = isFolder && !isUsed(path) && within.some((rest) => namesMember(rest.slice(1)));
    if (isFolder && !isOwnFolder) folders.push(`${path}/`);
    for (const [index, member] of members.entries())
      files.push({ ...member, path: isOwnFolder ? within[index]!.slice(1) : path + within[index] });
  }
  return { files, folders };
}
