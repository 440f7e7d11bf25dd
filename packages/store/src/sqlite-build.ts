import { createRequire } from "node:module";
import { messageOf, ServiceError } from "@sweeplab/core";
import Database from "better-sqlite3";

const REINSTALL =
  "use the Node that sweeplab was installed with, or remove sweeplab and install it again with this one";

let isChecked = false;

/**
 * npm picks and builds better-sqlite3 for the Node that installs it, which may not be the one that runs it.
 * Call this before the first connection: on Node 20, version 13 then crashes the process without a word.
 */
export function checkSqliteBuild(): void {
  if (isChecked) return;
  const { version, engines } = createRequire(import.meta.url)("better-sqlite3/package.json") as {
    version: string;
    engines: { node: string };
  };
  const installed = `sweeplab's SQLite library (better-sqlite3 ${version})`;
  const running = `Node ${process.versions.node} (${process.execPath})`;
  // Its ranges, such as ">=22" or "20.x || 22.x", begin with the oldest major version.
  const oldest = Number(/\d+/.exec(engines.node)?.[0]);
  if (Number.parseInt(process.versions.node, 10) < oldest) {
    throw new ServiceError(`${installed} needs Node ${oldest} or later, and this is ${running}; ${REINSTALL}`);
  }
  try {
    new Database(":memory:").close();
  } catch (error) {
    const cause = messageOf(error);
    if (cause.includes("NODE_MODULE_VERSION")) {
      throw new ServiceError(`${installed} was built for another Node than ${running}; ${REINSTALL}`);
    }
    const advice = 'run "npm rebuild better-sqlite3" where sweeplab is installed, with install scripts allowed';
    throw new ServiceError(`${installed} cannot be loaded by ${running}: ${cause.split("\n")[0]}; ${advice}`);
  }
  isChecked = true;
}
