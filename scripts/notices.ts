import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[sc]e|copying|notice)/i;
const RULE = `\n\n${"=".repeat(80)}\n\n`;

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

/** The licences of the packages that have code in these bundles. Packages with the same text share an entry. */
export function noticesFor(bundles: Metafile[]): string {
  const sources = bundles.flatMap(({ outputs }) => Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)));
  const folders = new Set(sources.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  const packagesByText = new Map<string, string[]>();
  for (const folder of [...folders].sort()) {
    const manifest: Manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const text = licenceOf(folder, manifest);
    packagesByText.set(text, [...(packagesByText.get(text) ?? []), `${manifest.name}@${manifest.version}`]);
  }
  const entries = [...packagesByText].map(([text, packages]) => `${packages.join("\n")}\n\n${text}`);
  return `${["sweeplab's programs, dashboard and SSH worker contain code from these packages.", ...entries].join(RULE)}\n`;
}

function licenceOf(folder: string, { name, license, author }: Manifest): string {
  const files = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  if (files.length > 0) return files.map((file) => readFileSync(join(folder, file), "utf8").trim()).join("\n\n");
  if (license === undefined) throw new Error(`${name} states no licence, so it cannot be bundled`);
  const by = typeof author === "object" ? author.name : author;
  return `License: ${license}${by ? `, by ${by}` : ""}. The package has no licence file.`;
}
