import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "@sweeplab/core";
import { notOurDatabase } from "../database-errors.ts";
import { APPLICATION_ID, readHeader } from "./header.ts";
import { refuseOrphanedLog } from "./log-check.ts";
import { logOf } from "./names.ts";
import { RawFile } from "./raw-file.ts";

/** The absolute path of a database, with links resolved. Throws, having touched nothing, unless it is ours or new. */
export function locate(shown: string, create: boolean): string {
  const path = realPath(resolve(shown), shown);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new InputError(`cannot open ${shown}: it is not a file; name one with --db`);
  if (stats && stats.size > 0) {
    const header = RawFile.with(path, readHeader);
    const isBlank = header?.applicationId === 0 && header.schemaChanges === 0 && !existsSync(logOf(path));
    if (header?.applicationId !== APPLICATION_ID && !(isBlank && create)) throw notOurDatabase(shown);
    return path;
  }
  refuseOrphanedLog(path, path);
  if (create) return path;
  if (stats) throw notOurDatabase(shown);
  throw new InputError(`there is no database at ${shown}; run a sweep first, or name another with --db`);
}

/** Also follows a link to a file that is yet to be made. */
function realPath(path: string, shown: string): string {
  if (!existsSync(dirname(path))) {
    throw new InputError(`cannot open ${shown}: the folder ${dirname(path)} does not exist`);
  }
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  const folder = realpathSync.native(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPath(resolve(folder, readlinkSync(path)), shown) : join(folder, basename(path));
}
