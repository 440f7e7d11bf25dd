// Finds a solver's surroundings on this host, by following the names in its command and code.
import { hostname } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { expandHome, hashData, Memo } from "@sweeplab/core";
import { findInEnvironment, findInterpreter } from "@sweeplab/user-solvers";
import { headOf, isCode } from "../files/content.ts";
import { describeFile } from "../files/describe-file.ts";
import { listingOf } from "../files/fingerprints.ts";
import { isHostsProgram, pathOf, piecesOf, withWildcards } from "../files/paths-in-text.ts";
import { isTooGeneral, namesIn, type Stamp, type Stamps, stampsOf, statOf } from "../files/stamps.ts";
import { Mentions, stemOf } from "./mentions.ts";
import { findPythonModules, importedWordsIn, importsIn, isPython, searchPathOf } from "./python-modules.ts";
import { NAMED, type NamedFiles, type SurroundingsRequest, type Survey } from "./surroundings.ts";
import { digestOf, LIBRARY_VARIABLES, relevantVariables } from "./variables.ts";

/** Tools' folders, logs, documents, and the lists that make up an irace project. */
const NO_INPUT =
  /(^|\/)(\.|(node_modules|site-packages)$|[^/]*(scenario|parameters|instances|forbidden|configurations)[^/]*\.txt$)|\.(log|out|err|md|pdf|ipynb|Rdata)$/;

/** Limits that keep a survey quick in any folder. Larger files are judged by their size and date. */
const MAX_FILES_PER_PLACE = 3000;
const MAX_FILES = 6000;
const MAX_SCRIPTS = 300;
const MAX_READ_BYTES = 8e6;
const MAX_CODE_BYTES = 1e6;

/** Surveys with the same `memo` look at each folder and program once, so no solver may run between them. */
export async function surveySurroundings(
  request: SurroundingsRequest,
  memo = new Memo(),
  env = process.env,
): Promise<Survey> {
  const surveyor = new Surveyor(request, { ...env, ...request.env }, memo);
  // Each script that is found may name more.
  while (await surveyor.followNames());
  const named = request.named.map((one) => withoutMentioned(one, surveyor.mentions));
  const isSettled = named.every((one, index) => one === request.named[index]);
  return isSettled ? surveyor.survey : surveySurroundings({ ...request, named }, memo, env);
}

/** Any trial may use a file that the code names, also one whose identity does not hold that file. */
function withoutMentioned(named: NamedFiles, mentions: Mentions): NamedFiles {
  if (!named.isForSome) return named;
  const files = mentions.has(named.path) ? [] : named.files.filter((file) => !mentions.has(file));
  return files.length === named.files.length ? named : { ...named, files, isFolder: false };
}

type FileDigest = [name: string, stamp: Stamp, digest: string];

class Surveyor {
  readonly survey: Survey;
  readonly mentions = new Mentions();
  private readonly named: Set<string>;
  private readonly namedHash: string;
  private readonly unread: string[];
  private readonly words = new Set<string>();
  private readonly importedWords = new Set<string>();
  private readonly imports = new Map<string, boolean>();
  private readonly visited: Set<string>;
  private readonly followed = new Set<string>();
  private readonly programs: Map<string, string>;
  private python: string | undefined;

  constructor(
    private readonly request: SurroundingsRequest,
    private readonly env: NodeJS.ProcessEnv,
    private readonly memo: Memo,
  ) {
    this.survey = { host: hostname(), salt: request.salt, parts: {}, stamps: new Map() };
    this.named = new Set(request.named.flatMap(({ files }) => files));
    this.namedHash = hashData([...this.named]);
    this.visited = new Set(request.named.flatMap(({ path, isFolder }) => (isFolder ? path : [])));
    this.unread = [request.choices, ...request.texts];
    for (const text of request.texts) this.mentions.add(text);
    this.programs = memo.get(["programs", env.PATH], () => programsOn(env.PATH));
    const { python } = request;
    this.python = python && ((request.env?.PATH && this.programs.get(python.interpreter)) || findInterpreter(python));
    for (const file of [...this.named].filter(isCode).slice(0, MAX_SCRIPTS / 3)) this.follow(file);
  }

  /** Whether it found more code to read. */
  async followNames(): Promise<boolean> {
    const { paths = [], sweepFolder } = this.request.environmentPrograms ?? {};
    for (const path of paths) {
      const file = findInEnvironment(path, sweepFolder);
      if (file !== undefined) await this.addProgram(`the program ${path}`, file);
    }
    for (const [index, folder] of this.request.folders.entries()) {
      await this.addPlace(folder, (name) => (index === 0 ? `the file ${name}` : `the file ${join(folder, name)}`));
    }
    const { python } = this.request;
    if (python && this.python) await this.addProgram(`the program ${python.interpreter}`, this.python);
    for (const text of this.unread.splice(0)) await this.read(text);
    await this.addVariables();
    for (const word of this.words) {
      const file = this.programs.get(word);
      if (file !== undefined) await this.addProgram(`the program ${word}`, file);
    }
    await this.addPythonModules();
    for (const [label, { file, isExecutable }] of this.survey.stamps) {
      const part = this.survey.parts[label]!;
      if (part.isUsed !== undefined || !this.isCalled(file, isExecutable)) continue;
      part.isUsed = true;
      this.follow(file);
    }
    return this.unread.length > 0;
  }

  /** Whether it is code that the code read so far names. */
  private isCalled(file: string, isExecutable: boolean): boolean {
    const name = basename(file);
    if (!isCode(name)) return isExecutable && !name.includes(".") && this.words.has(name);
    return this.words.has(name) || (name.endsWith(".py") ? this.importedWords : this.words).has(stemOf(file));
  }

  private async read(text: string): Promise<void> {
    for (const word of text.match(/\w+/g) ?? []) this.words.add(word);
    for (const word of text.match(/\w+([-.+]\w+)+/g) ?? []) this.words.add(word).add(word.replace(/\.\w+$/, ""));
    for (const word of importedWordsIn(text)) this.importedWords.add(word);
    for (const name of importsIn(text)) if (!this.imports.has(name)) this.imports.set(name, false);
    const lines = text.split("\n").filter((line) => line.includes("/") && line.length < 10_000);
    for (const { text: piece } of lines.flatMap(piecesOf)) {
      const path = piece.includes("/") && !piece.includes("*") ? pathOf(piece, this.request.folders[0]) : undefined;
      const isNear = this.request.folders.some((folder) => folder.startsWith(`${path}/`));
      if (path === undefined || isNear) continue;
      if (isHostsProgram(path)) await this.addProgram(`the program ${path}`, expandHome(path));
      else if (!isToolsFolder(path)) await this.addPlace(path, (name) => `the file ${join(path, name)}`);
      const pattern = pathOf(withWildcards(piece), undefined);
      if (pattern?.includes("*"))
        await this.addPlace(pattern, (name) => `the file ${describeFile({ path: pattern }, name)}`);
    }
  }

  private async addVariables(): Promise<void> {
    for (const [name, value] of relevantVariables(this.env)) {
      const isUsed = this.words.has(name);
      const digest = digestOf(this.request.salt, name, value);
      this.survey.parts[`the variable ${name}`] = {
        kind: "variable",
        digest,
        ...(isUsed && { isUsed, isPath: isAbsolute(value) }),
      };
      if (!isUsed && !LIBRARY_VARIABLES.test(name)) continue;
      for (const place of value.split(delimiter).filter((one) => isAbsolute(one) && !isTooGeneral(one))) {
        await this.addPlace(resolve(place), (file) => `the file ${file && `${file} `}at $${name}`);
      }
    }
  }

  private async addProgram(label: string, file: string): Promise<void> {
    const stamp = label in this.survey.parts ? undefined : stampsOf(file, { maxFiles: 1 }).get("");
    if (!stamp?.isExecutable) return;
    if (isPython(file)) this.python ??= file;
    const isUsed = !isHostsProgram(file);
    const isRead = isUsed || stamp.bytes < MAX_CODE_BYTES / 10;
    const digest = isRead
      ? (await this.memo.get(["program", file], () => listingOf(file, new Map([["", stamp]]))))[""]
      : dateAndSize(stamp);
    this.survey.parts[label] = {
      kind: "program",
      digest: digest ?? "",
      isUsed,
      script: isUsed ? scriptDigestOf(file) : undefined,
    };
    this.survey.stamps.set(label, stamp);
    if (isUsed) this.follow(file);
  }

  private async addPythonModules(): Promise<void> {
    const names = [...this.imports].flatMap(([name, wasSought]) => (wasSought ? [] : name));
    if (this.python === undefined || names.length === 0) return;
    for (const name of names) this.imports.set(name, true);
    const { python, env, memo, request } = this;
    const searchPath = await memo.get(["search path", python, request.env], () => searchPathOf(python, env));
    const { modules, packages } = memo.get(["modules", searchPath, names], () => findPythonModules(searchPath, names));
    this.survey.parts["the list of installed Python packages"] = { kind: "program", digest: hashData(packages) };
    for (const { name, path, isInstalled, version } of modules) {
      const files = (await this.digestsIn(path)).map(([file, , digest]) => [file, digest] as const);
      if (!isInstalled) await this.addPlace(path, (file) => `the Python module ${join(name, file)}`);
      else this.survey.parts[`the Python package ${name}`] = { kind: "program", digest: hashData(files) };
      const sources = hashData(files.filter(([file]) => (file || path).endsWith(".py")));
      const isCompiled = files.some(([file]) => (file || path).endsWith(".so"));
      this.survey.modules = { ...this.survey.modules, [name]: { isInstalled, isCompiled, version, sources } };
    }
  }

  private async addPlace(path: string, labelOf: (name: string) => string): Promise<void> {
    if (this.visited.has(path) || this.survey.stamps.size >= MAX_FILES) return;
    this.visited.add(path);
    for (const [name, stamp, digest] of await this.digestsIn(path)) {
      const label = labelOf(name);
      if (label in this.survey.parts) continue;
      this.survey.parts[label] = { kind: "file", digest };
      this.survey.stamps.set(label, stamp);
    }
  }

  private digestsIn(path: string): Promise<FileDigest[]> {
    return this.memo.get(["digests", path, this.namedHash], () => this.readDigests(path));
  }

  private async readDigests(path: string): Promise<FileDigest[]> {
    const stamps = stampsOf(path, { skips: (name) => NO_INPUT.test(name), maxFiles: MAX_FILES_PER_PLACE });
    const isRead = ({ file, bytes }: Stamp): boolean => bytes <= MAX_READ_BYTES && !this.named.has(file);
    const toRead: Stamps = new Map([...stamps].filter(([, stamp]) => isRead(stamp)));
    const listing = await listingOf(`surroundings ${path}`, toRead);
    return [...stamps].flatMap(([name, stamp]) => {
      const digest = this.named.has(stamp.file) ? NAMED : isRead(stamp) ? listing[name] : dateAndSize(stamp);
      return digest === undefined ? [] : [[name, stamp, digest]];
    });
  }

  private follow(file: string): void {
    if (this.followed.has(file) || this.followed.size >= MAX_SCRIPTS) return;
    this.followed.add(file);
    const text = headOf(file, Math.min(statOf(file)?.size ?? 0, MAX_CODE_BYTES));
    if (text.includes("\0")) return;
    this.unread.push(text);
    this.mentions.add(text, file);
  }
}

/** Such as ~/.cache or a virtual environment. */
const isToolsFolder = (path: string): boolean =>
  /\/\.[^/]+$/.test(path) && statOf(expandHome(path))?.isDirectory() === true;

/** Installers write the interpreter's path into a script's first line, and their own folder into the rest. */
function scriptDigestOf(file: string): string | undefined {
  if (headOf(file, 2) !== "#!") return undefined;
  return hashData(
    headOf(file, MAX_CODE_BYTES)
      .replace(/.*/, "")
      .replaceAll(dirname(dirname(file)), ""),
  );
}

const dateAndSize = ({ modifiedAt, bytes }: Stamp): string => `${modifiedAt} ${bytes}`;

function programsOn(path = ""): Map<string, string> {
  const folders = path.split(delimiter).flatMap((folder) => (isAbsolute(folder) ? resolve(folder) : []));
  return new Map(folders.reverse().flatMap((folder) => namesIn(folder).map((name) => [name, `${folder}/${name}`])));
}
