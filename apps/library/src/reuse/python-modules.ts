import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Finds top-level modules as `import` would, editable installs included, without running any of them. */
const FIND_MODULES = `
import sys
sys.path = [folder for folder in sys.path if folder]
import importlib.util, json, os
def is_installed(path): return "site-packages" in path or "dist-packages" in path
standard = os.path.dirname(os.__file__)
modules = []
for name in sys.argv[1:]:
    try: spec = importlib.util.find_spec(name)
    except Exception: continue
    for path in list(spec.submodule_search_locations or [spec.origin or ""]) if spec else []:
        if os.path.isabs(path) and (is_installed(path) or not path.startswith(standard)):
            modules.append({"name": name, "path": path, "isInstalled": is_installed(path)})
folders = [folder for folder in sys.path if is_installed(folder) and os.path.isdir(folder)]
packages = sorted(name for folder in folders for name in os.listdir(folder) if name.endswith("-info"))
print(json.dumps({"modules": modules, "packages": packages}))
`;

const PATIENCE_MS = 20_000;

export interface PythonModules {
  modules: { name: string; path: string; isInstalled: boolean }[];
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

/** Nothing is found if the interpreter does not work, which its trials then report. */
export async function findPythonModules(interpreter: string, names: readonly string[]): Promise<PythonModules> {
  try {
    const { stdout } = await promisify(execFile)(interpreter, ["-c", FIND_MODULES, ...names], { timeout: PATIENCE_MS });
    const { modules, packages } = JSON.parse(stdout);
    return { modules: [...modules], packages: [...packages] };
  } catch {
    return { modules: [], packages: [] };
  }
}
