// Finds the modules that Python code imports, as `import` would, without running any of them.
import { execFile } from "node:child_process";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { headOf } from "../files/content.ts";
import { namesIn, statOf } from "../files/stamps.ts";

const MAX_METADATA_BYTES = 1e6;

const PATIENCE_MS = 20_000;

export interface PythonModules {
  modules: { name: string; path: string; isInstalled: boolean; version?: string }[];
  /** Every installed package, with its version. */
  packages: string[];
}

export const isPython = (program: string): boolean => /(^|\/)(python|pypy)[\d.]*$/.test(program);

/** The top-level names that Python code, or a command with -m, imports. */
export function importsIn(text: string): string[] {
  const lists = text.matchAll(/(?:\bfrom|\bimport|\s-m)[ \t]+([\w.]+(?:(?: as \w+)?[ \t]*,[ \t]*[\w.]+)*)/g);
  return [...lists].flatMap(([, list = ""]) => list.split(",").flatMap((item) => /^\s*(\w+)/.exec(item)?.[1] ?? []));
}

/** Every word of its import statements, among which are the submodules that it uses. */
export function importedWordsIn(text: string): string[] {
  const statements = text.match(/\bimport\s*\([^)]*|(\bfrom|\bimport|\s-m)[ \t][^\n]*/g) ?? [];
  return statements.flatMap((statement) => statement.match(/\w+/g) ?? []);
}

export function findPythonModules(searchPath: readonly string[], names: readonly string[]): PythonModules {
  const folders = searchPath.map((folder) => ({ folder, entries: namesIn(folder) }));
  const installed = folders.flatMap(({ folder, entries }) =>
    isInstalled(folder) ? entries.map((entry) => join(folder, entry)) : [],
  );
  const records = installed.filter((path) => path.endsWith("-info"));
  const editable = editableModulesIn(installed);
  const modules = names.flatMap((name) => {
    const candidates = folders.flatMap(({ folder, entries }) =>
      candidatesFor(name, entries).map((one) => join(folder, one)),
    );
    const regular = candidates.find((path) => statOf(path)?.isFile() || statOf(join(path, "__init__.py")));
    const found = regular ?? editable.get(name);
    // Folders without __init__.py together form a namespace package.
    return (found === undefined ? candidates : [found]).flatMap((path) => {
      if (isStandardLibrary(dirname(path))) return [];
      return { name, path, isInstalled: isInstalled(path), version: versionOf(path, records) };
    });
  });
  return { modules, packages: records.map((path) => basename(path)).sort() };
}

const isInstalled = (path: string): boolean => /(site|dist)-packages/.test(path);

const isStandardLibrary = (folder: string): boolean =>
  basename(folder) === "lib-dynload" || statOf(join(folder, "os.py")) !== undefined;

/** In the order in which Python tries them: a package, a compiled module, a source file. */
const candidatesFor = (name: string, entries: readonly string[]): string[] => [
  ...entries.filter((entry) => entry === name),
  ...entries.filter((entry) => entry.startsWith(`${name}.`) && entry.endsWith(".so")),
  ...entries.filter((entry) => entry === `${name}.py`),
];

/**
 * An interpreter's sys.path; empty if it does not work, which its trials then report.
 * The standard module `site` prints it, one quoted folder per line, and -m puts the current folder first.
 */
export async function searchPathOf(interpreter: string, env = process.env): Promise<string[]> {
  try {
    const { stdout } = await promisify(execFile)(interpreter, ["-m", "site"], { env, timeout: PATIENCE_MS });
    const folders = [...stdout.matchAll(/^ {4}['"](\/.*)['"],$/gm)].map(([, folder]) => folder!);
    return folders[0] === process.cwd() ? folders.slice(1) : folders;
  } catch {
    return [];
  }
}

/** `pip install -e` either extends sys.path, or has setuptools write a finder whose MAPPING gives each module's place. */
function editableModulesIn(installed: readonly string[]): Map<string, string> {
  const finders = installed.filter((path) => /\/__editable___\w+_finder\.py$/.test(path));
  const mappings = finders.map((file) => /^MAPPING\b.*/m.exec(headOf(file, MAX_METADATA_BYTES))?.[0] ?? "");
  const pairs = [...mappings.join().matchAll(/'(\w+)': '([^']+)'/g)];
  return new Map(pairs.map(([, name, path]) => [name!, statOf(path!) ? path! : `${path}.py`]));
}

/** From NAME-VERSION.dist-info beside it. Where NAME is not the module's, as for sklearn, its RECORD lists the module. */
function versionOf(path: string, records: readonly string[]): string | undefined {
  const beside = records.filter((record) => dirname(record) === dirname(path));
  const entry = basename(path);
  const listsIt = (record: string): boolean => {
    const text = `\n${headOf(join(record, "RECORD"), MAX_METADATA_BYTES)}`;
    return text.includes(`\n${entry}/`) || text.includes(`\n${entry},`);
  };
  const record =
    beside.find((one) => basename(one).toLowerCase().startsWith(`${entry.toLowerCase()}-`)) ?? beside.find(listsIt);
  // What follows + names a build, such as torch's for one CUDA version.
  return record && /-([^-+]+?)([-+].*)?\.\w+-info$/.exec(basename(record))?.[1];
}
