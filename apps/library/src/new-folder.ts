import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "@sweeplab/core";
import { namesIn, statOf } from "./reuse/files/stamps.ts";

/** An empty folder may be replaced. */
export function checkFolderIsNew(folder: string): void {
  if (existsSync(folder) && (!statOf(folder)?.isDirectory() || namesIn(folder).length > 0)) {
    throw new InputError(`${folder} exists already; remove it, or give --out another name`);
  }
}

/** The folder appears only once it is complete. */
export async function writeNewFolder(folder: string, write: (partial: string) => void | Promise<void>): Promise<void> {
  const partial = `${resolve(folder)}.${process.pid}.part`;
  try {
    mkdirSync(partial, { recursive: true });
    await write(partial);
    renameSync(partial, resolve(folder));
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    throw syscall ? new InputError(`cannot write ${folder} (${code}); check the folder and its free space`) : error;
  } finally {
    if (existsSync(partial)) rmSync(partial, { recursive: true });
  }
}
