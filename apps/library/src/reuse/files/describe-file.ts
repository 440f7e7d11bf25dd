/** The part of a path before its first name with a `*`. */
export const baseOf = (path: string): string => path.replace(/\/[^/]*\*.*/, "");

/** The path of the file called `name` in the listing of `path`, unless there is a `label` to show in its place. */
export function describeFile({ path, label }: { path: string; label?: string }, name: string): string {
  return label ?? (name === "" ? path : `${baseOf(path)}/${name}`);
}
