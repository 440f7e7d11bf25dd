// Checks that every import respects the architecture in docs/architecture.md.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";

/** The workspaces that each may import. */
const ALLOWED: Record<string, string[]> = {
  core: [],
  stats: [],
  "linear-algebra": [],
  spreadsheets: ["core"],
  processes: [],
  "user-solvers": ["core", "processes"],
  scheduling: ["core", "linear-algebra", "spreadsheets"],
  solvers: ["core", "scheduling"],
  search: ["core", "linear-algebra", "stats"],
  store: ["core", "stats"],
  queue: ["core"],
  coordinator: ["core", "search", "store", "queue"],
  worker: ["core", "processes", "store", "queue"],
  reporter: ["core", "spreadsheets", "stats", "store"],
  library: [
    "processes",
    "core",
    "stats",
    "user-solvers",
    "scheduling",
    "solvers",
    "store",
    "queue",
    "coordinator",
    "worker",
    "reporter",
  ],
  server: ["core", "user-solvers", "store", "queue", "coordinator", "worker", "reporter", "library"],
  dashboard: ["reporter", "server"],
  cli: ["core", "library", "reporter", "server"],
};

/** Libraries that only one workspace may use. */
const OWNERS: Record<string, string> = {
  "better-sqlite3": "store",
  "drizzle-orm": "store",
  bullmq: "queue",
  ioredis: "queue",
  papaparse: "spreadsheets",
};

function complaintAbout(file: string, specifier: string): string | undefined {
  const [group = "", workspace = ""] = file.split("/");
  if (specifier.startsWith(".")) {
    const target = join(dirname(file), specifier);
    const isInside = target.startsWith(`${group}/${workspace}/`) || target === "package.json";
    return isInside ? undefined : "reaches outside its workspace by path";
  }
  const [first = "", second = ""] = specifier.split("/");
  if (first === "@sweeplab") return ALLOWED[workspace]?.includes(second) ? undefined : `is not open to ${workspace}`;
  return (OWNERS[first] ?? workspace) === workspace ? undefined : `belongs to ${OWNERS[first]}`;
}

const files = globSync("{apps,packages}/*/src/**/*.{ts,tsx}", { ignore: "**/*.test.ts" });
const complaints = files.flatMap((file) =>
  [...readFileSync(file, "utf8").matchAll(/(?:\bfrom |^import |\bimport\()"([^"]+)"/gm)].flatMap(
    ([, specifier = ""]) => {
      const complaint = complaintAbout(file, specifier);
      return complaint ? `${file}: "${specifier}" ${complaint}` : [];
    },
  ),
);
console.log(complaints.join("\n") || `Imports in ${files.length} files respect the boundaries.`);
process.exitCode = complaints.length > 0 ? 1 : 0;
