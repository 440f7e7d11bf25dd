import { dirname, isAbsolute, join, resolve } from "node:path";
import {
  compileExpression,
  expandHome,
  InputError,
  listOf,
  messageOf,
  type Operands,
  parseExpression,
  quote,
  suggest,
  tokensOf,
} from "@sweeplab/core";
import { Line, readLines } from "./lines.ts";
import { HONOURED, NOT_HONOURED, type Option, REFUSED } from "./options.ts";
import { scenarioFunctions } from "./r-functions.ts";

const ASSIGNMENT = /^([\w.]+)\s*(?:=|<<?-)\s*(.*)$/s;
const INCLUSION = /^source\s*\((.*?)(?:,\s*local\s*=\s*(?:TRUE|T)\s*)?\)$/s;

const KNOWN = [...HONOURED, ...NOT_HONOURED.keys(), ...Object.keys(REFUSED)];

/** irace passes these to the runner as R writes them. */
const TEXT_OPTIONS = ["instances", "testInstances"];

const R_VARIABLES = { T: true, F: false, NULL: [] };

/** An irace scenario file. */
export class Scenario {
  /** The files that have been read for it, as absolute paths. */
  readonly sources = new Set<string>();
  private readonly values: Record<string, Operands> = { ...R_VARIABLES };
  private readonly lines = new Map<string, Line>();

  private constructor(readonly file: string) {}

  static async read(file: string): Promise<Scenario> {
    const scenario = new Scenario(file);
    await scenario.include(await readLines(file), [resolve(file)]);
    return scenario;
  }

  sets(option: Option): boolean {
    return this.lines.has(option);
  }

  /** The options that it sets and that have no effect here, with one line per reason. */
  notHonoured(): string[] {
    const names = [...this.lines.keys()].filter((name) => NOT_HONOURED.has(name));
    return [...new Set(names.map((name) => NOT_HONOURED.get(name)))].map((reason) => {
      return `not honoured: ${names.filter((name) => NOT_HONOURED.get(name) === reason).join(", ")} (${reason})`;
    });
  }

  list(option: Option): string[] {
    return listOf(this.values[option] ?? [])
      .filter((item) => item !== null && item !== "")
      .map(String);
  }

  text(option: Option): string | undefined {
    const [text, ...others] = this.list(option);
    if (others.length > 0) throw this.error(option, "give one value, not a list");
    return text;
  }

  /** irace takes TRUE for 1, and 0 for an option that is off. */
  number(option: Option): number | undefined {
    const text = this.text(option) ?? "0";
    const count = /^(true|false)$/i.test(text) ? Number(/^t/i.test(text)) : Number(text);
    if (count >= 0 && Number.isFinite(count)) return count || undefined;
    throw this.error(option, `received ${quote(text)}; expected a number, at least 0`);
  }

  count(option: Option, max = Infinity): number | undefined {
    const count = this.number(option);
    if (count === undefined || (Number.isInteger(count) && count <= max)) return count;
    throw this.error(option, `received ${count}; expected a whole number${max < Infinity ? ` up to ${max}` : ""}`);
  }

  /** Undefined when it is not set. */
  flag(option: Option): boolean | undefined {
    return this.text(option) === undefined ? undefined : this.count(option, 1) === 1;
  }

  /** A path as written, made relative to the current folder. */
  locate(written: string): string {
    const path = expandHome(written);
    return isAbsolute(path) ? path : join(dirname(this.file), path);
  }

  /** The lines of the file that an option names, or else of `fallback`. */
  async linesOf(option: Option, fallback?: string): Promise<Line[] | undefined> {
    const path = this.text(option) ?? fallback;
    if (path === undefined) return undefined;
    this.sources.add(resolve(this.locate(path)));
    return readLines(this.locate(path)).catch((error: unknown) => Promise.reject(this.error(option, messageOf(error))));
  }

  error(option: Option, message: string): InputError {
    return (
      this.lines.get(option)?.error(`${option}: ${message}`) ?? new InputError(`${this.file}: ${option}: ${message}`)
    );
  }

  /** `open` holds the files that are being read. */
  private async include(lines: readonly Line[], open: readonly string[]): Promise<void> {
    this.sources.add(open.at(-1)!);
    for (const line of statementsOf(lines)) {
      const [, argument] = INCLUSION.exec(line.text) ?? [];
      if (argument === undefined) {
        this.assign(line);
        continue;
      }
      let path: string, included: Line[];
      try {
        path = this.locate(String(this.evaluate(argument)));
        if (open.includes(resolve(path))) throw new Error("that file is already being read; remove this line");
        included = await readLines(path);
      } catch (error) {
        throw line.error(`cannot read ${quote(line.text)}: ${messageOf(error)}`);
      }
      await this.include(included, [...open, resolve(path)]);
    }
  }

  private evaluate(text: string, asText = false): Operands {
    const dialect = { functions: scenarioFunctions(dirname(this.file)), allowsLists: true, asText };
    const { names, evaluate } = compileExpression(parseExpression(text), dialect);
    const unknown = names.find((name) => !Object.hasOwn(this.values, name));
    if (unknown !== undefined) throw new Error(`${unknown} has no value (text needs quotes)`);
    return evaluate(this.values);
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
      this.values[name] = this.evaluate(expression, TEXT_OPTIONS.includes(name));
    } catch (error) {
      if (name in REFUSED) throw refuse();
      if (NOT_HONOURED.has(name)) return;
      throw line.error(`cannot read ${name} = ${quote(expression)}, since no R is run: ${messageOf(error)}`);
    }
    if (name in REFUSED && listOf(this.values[name]!).some((item) => item && item !== "0")) throw refuse();
  }
}

/** Statements end at a semicolon or with their line, unless a bracket is open or an operator comes last. */
function* statementsOf(lines: readonly Line[]): Iterable<Line> {
  let first: Line | undefined;
  let [text, depth] = ["", 0];
  for (const line of lines) {
    let from = 0;
    const tokens = tokensOf(line.text);
    const goesOn = !tokens.at(-1)!.leaf && !/[)}\];]/.test(tokens.at(-1)!.text);
    for (const { text: token, index } of [...tokens, { text: "\n", index: line.text.length }]) {
      first ??= line;
      if (/^[({[]$/.test(token)) depth++;
      if (/^[)}\]]$/.test(token)) depth--;
      if (token !== "\n" && (token !== ";" || depth > 0)) continue;
      text += ` ${line.text.slice(from, index)}`;
      from = index + 1;
      if (token === "\n" && (depth > 0 || goesOn) && line !== lines.at(-1)) continue;
      if (text.trim() !== "") yield new Line(line.file, first.number, text.trim());
      [first, text, depth] = [undefined, "", 0];
    }
  }
}
