import { homedir } from "node:os";

/** Replaces a leading `~` by the home folder, as a shell does. */
export const expandHome = (path: string): string => path.replace(/^~(?=\/|$)/, homedir);

/** Whether `path` is `folder` or lies below it. Neither may end in a slash. */
export const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(`${folder}/`);
