import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { serveStatic } from "hono/serve-static";

/** Files are read whole. The Node adapter's own `serveStatic` leaves one open for good when its client has left. */
export const dashboardFiles = serveStatic({
  root: fileURLToPath(new URL("./dashboard", import.meta.url)),
  join,
  isDir: (path) => path.endsWith("/"),
  getContent: (path) => readFile(path).catch(() => null),
});
