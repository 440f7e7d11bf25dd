// Reads Python source as far as planning needs it. Nothing is run, so this works without Python, and on uploads.

/** A comment, a string with its prefix, a line's continuation, a bracket, or the end of a statement. */
const TOKEN =
  /#[^\n]*|(?:\b[rRbBuUfF]{1,2})?("""(?:[^\\]|\\[\s\S])*?"""|'''(?:[^\\]|\\[\s\S])*?'''|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*')|\\\n|[()[\]{}\n;]/g;

/** Stands for a string in a statement's `code`. */
export const STRING = "\0";

/** One logical line, without its comments. */
export interface Statement {
  /** On one line, with `STRING` in place of each string. */
  code: string;
  /** What lies between the quotation marks of each. */
  strings: string[];
}

export function statementsOf(content: Uint8Array): Statement[] {
  const text = `${new TextDecoder().decode(content).replace(/\r\n?/g, "\n")}\n`;
  const statements: Statement[] = [];
  let current: Statement = { code: "", strings: [] };
  let [depth, done] = [0, 0];
  for (const { 0: token, 1: quoted, index } of text.matchAll(TOKEN)) {
    current.code += text.slice(done, index);
    done = index + token.length;
    if (quoted !== undefined) {
      const marks = /^("""|''')/.test(quoted) ? 3 : 1;
      current.code += STRING;
      current.strings.push(quoted.slice(marks, -marks));
    } else if ("()[]{}".includes(token)) {
      current.code += token;
      depth = Math.max(0, depth + ("([{".includes(token) ? 1 : -1));
    } else if (depth === 0 && (token === "\n" || token === ";")) {
      if (current.code.trim()) statements.push(current);
      current = { code: "", strings: [] };
    } else {
      current.code += " ";
    }
  }
  return statements;
}

export interface Import {
  /** How many dots lead it. */
  level: number;
  /** The parts of the module's dotted name. */
  parts: string[];
  /** What is taken from it, which may be submodules. `*` stands for all of them. */
  names: string[];
}

/** Either may follow a colon, as in `try: import x`. */
const FROM_IMPORT = /(?:^|:)\s*from\b\s*(\.*)\s*([\p{L}\p{N}_.]*?)\s*\bimport\b(.*)/u;
const PLAIN_IMPORT = /(?:^|:)\s*import\s(.*)/;
const IMPORT_BY_NAME = new RegExp(String.raw`\b(?:import_module|__import__)\(\s*(?:name\s*=\s*)?${STRING}`, "g");

const namesIn = (list: string): string[] => list.split(",").flatMap((item) => /[\p{L}\p{N}_.*]+/u.exec(item) ?? []);
const partsOf = (name: string): string[] => name.split(".").filter(Boolean);

export function importsOf({ code, strings }: Statement): Import[] {
  const [, dots, module = "", names = ""] = FROM_IMPORT.exec(code) ?? [];
  if (dots !== undefined) return [{ level: dots.length, parts: partsOf(module), names: namesIn(names) }];
  const [, list] = PLAIN_IMPORT.exec(code) ?? [];
  if (list !== undefined) return namesIn(list).map((name) => ({ level: 0, parts: partsOf(name), names: [] }));
  return [...code.matchAll(IMPORT_BY_NAME)].map(({ index }) => {
    const name = strings[code.slice(0, index).split(STRING).length - 1]!;
    // A name that the code completes, as in f"models.{kind}" or "models." + kind, may be any module of its package.
    const known = name.replace(/\w*[{%].*/, "");
    const isPartial = known !== name || name.endsWith(".");
    return { level: /^\.*/.exec(name)![0].length, parts: partsOf(known), names: isPartial ? ["*"] : [] };
  });
}

/** What lies between the parts of a path in `"data" / "x.csv"`, `Path("data") / "x.csv"` and `join("data", "x.csv")`. */
const JOINS = /^\s*(\)?\s*\/|,)\s*$/;

/** For each of its strings, the paths that it may stand for: alone, and joined with the strings before it. */
export function pathsOf({ code, strings }: Statement): string[][] {
  const before = code.split(STRING);
  let endingHere: string[] = [];
  return strings.map((text, index) => {
    const isJoined = index > 0 && JOINS.test(before[index]!);
    // A long list of words is no path, so only the last few are joined.
    const starts = isJoined ? endingHere.slice(0, 3) : [];
    endingHere = /^[^\n\0{}*?\\]{1,255}$/.test(text) ? [text, ...starts.map((start) => `${start}/${text}`)] : [];
    return endingHere;
  });
}
