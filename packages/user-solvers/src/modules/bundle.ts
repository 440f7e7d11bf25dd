import { isBuiltin } from "node:module";
import { basename, dirname, extname, relative, resolve } from "node:path";
import { type Files, hashBytes, InputError } from "@sweeplab/core";
import type { BuildFailure, Loader, OnLoadResult, OnResolveArgs, OnResolveResult, Plugin, PluginBuild } from "esbuild";
import { API_GLOBAL } from "./import.ts";
import { Locations } from "./locations.ts";
import { Resolver } from "./resolve.ts";

const LOADERS: Record<string, Loader> = {
  ".ts": "ts",
  ".mts": "ts",
  ".cts": "ts",
  ".tsx": "tsx",
  ".js": "js",
  ".mjs": "js",
  ".cjs": "js",
  ".jsx": "jsx",
  ".json": "json",
  ".txt": "text",
};

export interface Bundle {
  /** Beside the module, so that files named relative to it are found. */
  path: string;
  content: Uint8Array;
  /** The hash of every file in it, by path. */
  sources: Record<string, string>;
  /** Whether it imports "sweeplab". */
  usesApi: boolean;
}

/** A module and all that it imports, as one file. With `inPlace`, installed packages stay where they are. */
export async function bundleModule(module: string, files: Files, inPlace: boolean): Promise<Bundle> {
  const resolver = new Resolver(files);
  const main = await resolver.find(module.startsWith("/") ? module : `./${module}`, ".", false);
  if (main === undefined) throw new InputError(`there is no file ${module}; paths are relative to the sweep file`);
  const sources = new Sources(files, resolver, main, inPlace);
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [basename(main)],
    // Nothing is read from here or written to it; it keeps this host's folders out of the bundle.
    absWorkingDir: "/",
    outfile: "bundle.mjs",
    write: false,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20",
    sourcemap: "external",
    sourcesContent: false,
    tsconfigRaw: {},
    // Keeps a line free for the preamble, which is known only afterwards.
    banner: { js: " " },
    logLevel: "silent",
    plugins: [sources.plugin],
  }).catch(explain);
  const [map, code] = outputFiles;
  const content = Buffer.from(
    sources.locations.preamble + code!.text.replace(/^#!/, "//") + inlineMap(map!.text, dirname(main)),
  );
  return { path: `${main}.bundle.mjs`, content, sources: sources.hashes, usesApi: sources.usesApi };
}

/** Makes stack traces name the user's own files and lines. `folder` is where the bundle lies. */
function inlineMap(text: string, folder: string): string {
  const map: { sources: string[] } = JSON.parse(text);
  map.sources = map.sources.map((source) => relative(folder, source.replace(/^source:/, "")));
  return `//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString("base64")}\n`;
}

/** Feeds esbuild from `Files`. */
class Sources {
  readonly hashes: Record<string, string> = {};
  usesApi = false;
  readonly locations = new Locations();
  readonly plugin: Plugin = {
    name: "files",
    setup: (build) => {
      build.onResolve({ filter: /./ }, (request) => this.resolve(request));
      build.onLoad({ filter: /./, namespace: "api" }, () => ({ contents: `module.exports = ${API_GLOBAL};` }));
      build.onLoad({ filter: /./, namespace: "source" }, ({ path }) => this.load(path, build));
    },
  };

  constructor(
    private readonly files: Files,
    private readonly resolver: Resolver,
    private readonly main: string,
    private readonly inPlace: boolean,
  ) {}

  private async load(path: string, { esbuild }: PluginBuild): Promise<OnLoadResult> {
    const bytes = await this.files.read(path);
    this.hashes[path] = hashBytes(bytes);
    const loader = LOADERS[extname(path)];
    const contents = new TextDecoder().decode(bytes);
    const place = this.inPlace ? resolve(this.files.folder!, path) : relative(dirname(this.main), path);
    const define = loader !== "json" && loader !== "text" && this.locations.definitionsFor(contents, place);
    if (!define) return { contents, loader };
    const options = { loader, define, sourcefile: path, sourcemap: "inline", sourcesContent: false } as const;
    return { contents: (await esbuild.transform(contents, options)).code };
  }

  private async resolve({ path: specifier, importer, kind }: OnResolveArgs): Promise<OnResolveResult> {
    if (kind === "entry-point") return { path: this.main, namespace: "source" };
    if (specifier === "sweeplab") {
      this.usesApi = true;
      return { path: specifier, namespace: "api" };
    }
    if (isBuiltin(specifier)) return { external: true };
    const path = await this.resolver.find(specifier, dirname(importer), kind === "require-call");
    const refuse = (text: string): OnResolveResult => ({ errors: [{ text }] });
    if (path === undefined) {
      // Packages try for optional ones that may well be absent.
      if (importer.includes("node_modules/") && kind !== "import-statement") return { external: true };
      return refuse(`cannot find "${specifier}"; check the path, or install the package`);
    }
    const isNative = extname(path) === ".node";
    if (this.inPlace && (isNative || path.includes("node_modules/"))) {
      return { path: resolve(this.files.folder!, path), external: true };
    }
    if (isNative) return refuse(`${path} is native code, which cannot travel; give inPlace: true`);
    if (extname(path) in LOADERS) return { path, namespace: "source" };
    return refuse(`${path} cannot be imported; list it under files: and read it`);
  }
}

function explain(failure: unknown): never {
  const [error] = (failure as Partial<BuildFailure>).errors ?? [];
  if (!error) throw failure;
  const place = error.location ? `${error.location.file.replace("source:", "")}:${error.location.line}: ` : "";
  throw new InputError(`${place}${error.text.replaceAll('"source:', '"')}`);
}
