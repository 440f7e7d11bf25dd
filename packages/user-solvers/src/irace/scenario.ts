import { dirname, isAbsolute, join } from "node:path";
import { InputError, messageOf, quote, suggest } from "@sweeplab/core";
import { Line, readLines } from "./lines.ts";
import { HONOURED, NOT_HONOURED, type Option, REFUSED } from "./options.ts";
import { evaluate, type Value } from "./r-values.ts";

const ASSIGNMENT = /^([\w.]+)\s*(?:=|<-)\s*(.*?);?$/s;

const KNOWN = [...HONOURED, ...NOT_HONOURED.keys(), ...Object.keys(REFUSED)];

/** An irace scenario file. */
export class Scenario {
  private readonly values = new Map<string, Value>();
  private readonly lines = new Map<string, Line>();

  constructor(
    readonly file: string,
    lines: readonly Line[],
  ) {
    for (const statement of statementsOf(lines)) this.assign(statement);
  }

  static async read(file: string): Promise<Scenario> {
    return new Scenario(file, await readLines(file));
  }

  sets(option: Option): boolean {
    return this.values.has(option);
  }

  /** A line per reason, naming the options that it sets in vain. */
  notHonoured(): string[] {
    const names = [...this.lines.keys()].filter((name) => NOT_HONOURED.has(name));
    return [...new Set(names.map((name) => NOT_HONOURED.get(name)))].map((reason) => {
      return `not honoured: ${names.filter((name) => NOT_HONOURED.get(name) === reason).join(", ")} (${reason})`;
    });
  }

  list(option: Option): string[] {
    return (this.values.get(option) ?? []).map(String).filter((item) => item !== "");
  }

  text(option: Option): string | undefined {
    const [text, ...others] = this.list(option);
    if (others.length > 0) throw this.error(option, "give one value, not a list");
    return text;
  }

  /** irace takes TRUE for 1, and 0 for an option that is off. */
  count(option: Option): number | undefined {
    const text = this.text(option) ?? "0";
    const count = /^(true|false)$/i.test(text) ? Number(/^t/i.test(text)) : Number(text);
    if (!(count >= 0)) throw this.error(option, `received ${quote(text)}; expected a number, at least 0`);
    return count || undefined;
  }

  /** A path as written, made relative to the current folder. */
  locate(path: string): string {
    return isAbsolute(path) ? path : join(dirname(this.file), path);
  }

  /** The lines of the file that an option names, or else of `fallback`. */
  async linesOf(option: Option, fallback?: string): Promise<Line[] | undefined> {
    const path = this.text(option) ?? fallback;
    if (path === undefined) return undefined;
    return readLines(this.locate(path)).catch((error: unknown) => Promise.reject(this.error(option, messageOf(error))));
  }

  error(option: Option, message: string): InputError {
    return (
      this.lines.get(option)?.error(`${option}: ${message}`) ?? new InputError(`${this.file}: ${option}: ${message}`)
    );
  }

  private assign(line: Line): void {
    const [, name, expression = ""] = ASSIGNMENT.exec(line.text) ?? [];
    if (name === undefined) {
      throw line.error(`received ${quote(line.text)}; no R is run, so write only lines like maxExperiments = 1000`);
    }
    if (!name.startsWith(".") && !KNOWN.includes(name)) {
      throw line.error(`irace has no option ${name}; ${suggest(name, KNOWN)}`);
    }
    this.lines.set(name, line);
    const refuse = (): InputError => line.error(`${name} cannot be honoured; ${REFUSED[name]}`);
    try {
      this.values.set(name, evaluate(expression, this.values));
    } catch (error) {
      if (name in REFUSED) throw refuse();
      if (!NOT_HONOURED.has(name)) throw line.error(`cannot read ${name} = ${quote(expression)}: ${messageOf(error)}`);
    }
    if (name in REFUSED && this.values.get(name)?.some((item) => item && item !== "0")) throw refuse();
  }
}

/** A statement goes on over the next line while a bracket is open. */
function* statementsOf(lines: readonly Line[]): Iterable<Line> {
  let parts: Line[] = [];
  let depth = 0;
  for (const line of lines) {
    parts.push(line);
    const bare = line.text.replace(/"[^"]*"|'[^']*'/g, "");
    depth += bare.split(/[({]/).length - bare.split(/[)}]/).length;
    if (depth > 0 && line !== lines.at(-1)) continue;
    yield new Line(line.file, parts[0]!.number, parts.map(({ text }) => text).join(" "));
    [parts, depth] = [[], 0];
  }
}
