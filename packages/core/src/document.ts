import {
  Composer,
  type CST,
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  visit,
} from "yaml";
import type { z } from "zod";
import { InputError, messageOf, type Path } from "./errors.ts";
import { parseWithNumerals, textOf } from "./numerals.ts";
import { dataAt, explainIssues } from "./schema-issues.ts";
import { adviceFor, findSlip } from "./yaml-slips.ts";

/** The YAML parser needs about a hundred times a text's size in memory. Longer texts must be JSON. */
const MAX_YAML_CHARACTERS = 8_000_000;
/** JSON of this length is a program's work: it is read natively, and its lines are only found for a complaint. */
const LONG_JSON_CHARACTERS = 100_000;
/** Past this, finding a line in JSON takes seconds, and a complaint gives only the path. */
const MAX_LOCATED_CHARACTERS = 1_000_000;
const MAX_DEPTH = 100;
const SAMPLED_ITEMS = 100;
const SAMPLED_DEPTH = 3;

/** A YAML or JSON file that remembers its lines, so that every complaint about it can name one. */
export class SourceDocument {
  private readonly lines = new LineCounter();
  private readonly text: string;
  private parsed: Document | undefined;
  /** A copy of `data` that holds text in place of the values that JavaScript would print otherwise. */
  private spelled: unknown;
  readonly data: unknown;

  constructor(
    readonly fileName: string,
    text: string,
  ) {
    if (text.includes("\0")) throw new InputError(`${fileName} is not UTF-8 text; save it as UTF-8`);
    // The parser does not take a lone carriage return for a line break.
    this.text = text.replace(/\r(?!\n)/g, "\n");
    this.data = text.length > LONG_JSON_CHARACTERS ? this.readLong() : this.readYaml();
  }

  private get tree(): Document {
    if (this.parsed) return this.parsed;
    // The library's own check for repeated keys takes time in proportion to their square.
    const composer = new Composer({ merge: true, uniqueKeys: false, logLevel: "error" });
    const [first, second] = composer.compose(this.tokens(), true, this.text.length);
    if (second) throw this.errorAt(second.range[0], "a second document starts here; remove --- or split the file");
    this.parsed = first!;
    return this.parsed;
  }

  private *tokens(): Generator<CST.Token> {
    this.lines.addNewLine(0);
    const parser = new Parser(this.lines.addNewLine);
    for (const lexeme of new Lexer().lex(this.text)) {
      yield* parser.next(lexeme);
      if (parser.stack.length > MAX_DEPTH) {
        throw this.errorAt(parser.offset, `it nests too deeply; the limit is ${MAX_DEPTH} levels`);
      }
    }
    yield* parser.end();
  }

  private errorAt(offset: number, message: string): InputError {
    return new InputError(`${this.fileName}:${this.lines.linePos(offset).line}: ${message}`);
  }

  private readLong(): unknown {
    try {
      return JSON.parse(this.text);
    } catch (error) {
      if (this.text.length <= MAX_YAML_CHARACTERS) return this.readYaml();
      const limit = `the limit for YAML is ${MAX_YAML_CHARACTERS} characters`;
      throw new InputError(`${this.fileName}: ${limit}, and it is not valid JSON: ${messageOf(error)}`);
    }
  }

  private readYaml(): unknown {
    const { fileName, text } = this;
    const [broken] = this.tree.errors;
    if (broken) {
      const { line } = this.lines.linePos(broken.pos[0]);
      const around = text.split("\n", line).slice(-2);
      const received = around.at(-1)!.trim().slice(0, 80);
      const advice = adviceFor(around);
      const complaint = `${fileName}:${line}: not valid YAML or JSON: ${broken.message}, in: ${received}`;
      throw new InputError(advice ? `${complaint}\n${advice}` : complaint);
    }
    const slip = findSlip(this.tree, text);
    if (slip) throw this.errorAt(slip.offset, slip.message);
    try {
      return this.tree.toJS();
    } catch (error) {
      throw new InputError(`${fileName}: not usable YAML: ${messageOf(error)}`);
    }
  }

  /** How the number, truth value or null at `path` is written, unless JavaScript prints it that way. */
  sourceAt(path: Path): string | undefined {
    if (!isPrinted(dataAt(this.data, path))) return undefined;
    this.spelled ??= this.parsed ? spelledData(this.parsed) : parseWithNumerals(this.text);
    const source = dataAt(this.spelled, path);
    return typeof source === "string" ? textOf(source) : undefined;
  }

  /** The data as `schema` reads it, or an error that lists what is wrong with it, line by line. */
  parse<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
    // zod lists every fault, and a large file may have the same one a million times.
    const sample = this.text.length > LONG_JSON_CHARACTERS ? schema.safeParse(startOf(this.data)) : undefined;
    const parsed = sample?.error ? sample : schema.safeParse(this.data);
    if (parsed.success) return parsed.data;
    const complaints = explainIssues(parsed.error.issues, schema, this.data, (path) => this.sourceAt(path));
    throw new InputError(complaints.map(({ path, message }) => this.describe(path, message)).join("\n"));
  }

  /** Runs `work`, giving this file's name and line to input errors that carry a path. */
  async locating<T>(work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof InputError && error.path) throw new InputError(this.describe(error.path, error.message));
      throw error;
    }
  }

  /** "file:line: path: message" */
  describe(path: Path, message: string): string {
    const trail = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
    const line = !this.parsed && this.text.length > MAX_LOCATED_CHARACTERS ? "" : `:${this.lineOf(path)}`;
    return `${this.fileName}${line}: ${trail === "" ? "" : `${trail.replace(/^\./, "")}: `}${message}`;
  }

  /** The line of the deepest part of `path` that the file has. */
  private lineOf(path: Path): number {
    let node: unknown = this.tree.contents;
    let offset = 0;
    for (const key of path) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === String(key))
        : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const start = pair ? pair.key : node;
      if (!isNode(start) || !start.range) break;
      offset = start.range[0];
    }
    return this.lines.linePos(offset).line;
  }
}

const isPrinted = (value: unknown): boolean =>
  typeof value === "number" || typeof value === "boolean" || value === null;

/** Converting a copy of the whole tree leaves aliases and merge keys to the YAML library. */
function spelledData(tree: Document): unknown {
  const copy = tree.clone();
  visit(copy, {
    Scalar(place, scalar) {
      const { value, source } = scalar;
      if (place !== "key" && isPrinted(value) && source !== String(value)) scalar.value = source;
    },
  });
  return copy.toJS();
}

/** The data with every list cut short. No schema asks for a list that long, so the cut itself is never a fault. */
function startOf(data: unknown, depth = 0): unknown {
  if (typeof data !== "object" || data === null || depth > SAMPLED_DEPTH) return data;
  if (Array.isArray(data)) return data.slice(0, SAMPLED_ITEMS).map((item) => startOf(item, depth + 1));
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, startOf(value, depth + 1)]));
}
