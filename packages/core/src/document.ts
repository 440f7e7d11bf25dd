import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import type { z } from "zod";
import { InputError, messageOf, type Path } from "./errors.ts";
import { explainIssues } from "./schema-issues.ts";

/** The YAML parser needs about a hundred times a text's size in memory. Longer texts must be JSON. */
export const MAX_YAML_CHARACTERS = 8_000_000;
/** JSON of this length is a program's work: it is read natively, and its lines are only found for a complaint. */
const LONG_JSON_CHARACTERS = 100_000;

/** A YAML or JSON file that remembers its lines, so that every complaint about it can name one. */
export class SourceDocument {
  private readonly lines = new LineCounter();
  private readonly text: string;
  private parsed: Document | undefined;
  readonly data: unknown;

  constructor(
    readonly fileName: string,
    text: string,
  ) {
    // The parser does not take a lone carriage return for a line break.
    this.text = text.replace(/\r(?!\n)/g, "\n");
    this.data = text.length > LONG_JSON_CHARACTERS ? this.readLong() : this.readYaml();
  }

  private get tree(): Document {
    this.parsed ??= parseDocument(this.text, {
      lineCounter: this.lines,
      prettyErrors: false,
      merge: true,
      logLevel: "error",
    });
    return this.parsed;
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
      const received = text.split("\n")[line - 1]?.trim().slice(0, 80);
      throw new InputError(`${fileName}:${line}: not valid YAML or JSON: ${broken.message}, in: ${received}`);
    }
    try {
      return this.tree.toJS();
    } catch (error) {
      throw new InputError(`${fileName}: not usable YAML: ${messageOf(error)}`);
    }
  }

  /** The data as `schema` reads it, or an error that lists what is wrong with it, line by line. */
  parse<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
    const parsed = schema.safeParse(this.data);
    if (parsed.success) return parsed.data;
    const complaints = explainIssues(parsed.error.issues, schema, this.data);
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
    const line = this.text.length > MAX_YAML_CHARACTERS ? "" : `:${this.lineOf(path)}`;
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
