// The syntax of conditions, formulas and irace's files: R's expressions, plus a few spellings from other languages.
import { quote } from "../errors.ts";
import { NULL_CHOICE } from "../numerals.ts";
import { BINARY, NOT_PRECEDENCE, type Operand, SIGN_PRECEDENCE } from "./operators.ts";

/** An operator is a call too: with one argument as a prefix, or else with two. */
export type Expression =
  | { type: "constant"; value: Operand; isInteger?: boolean }
  | { type: "name"; name: string }
  | { type: "operator" | "call"; name: string; args: Argument[]; isInBrackets?: true };

/** `label` is the `sep` of `sep = ""`. */
export type Argument = Expression & { label?: string };

const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/su;
const NUMBER = /(?:0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)L?/u;
const NAME = /[\p{L}._$][\p{L}\p{N}._$]*|`[^`]+`/u;
const SYMBOL = /%in%|%\/%|%%|\*\*|&&|\|\||[=!<>]=|\S/u;
const TOKEN = new RegExp(`(${STRING.source})|(${NUMBER.source})|(${NAME.source})|${SYMBOL.source}`, "gsu");

const CONSTANTS = new Map<string, Operand>([
  ...["TRUE", "True", "true"].map((word) => [word, true] as const),
  ...["FALSE", "False", "false"].map((word) => [word, false] as const),
  ...["NA", "NA_character_", "NA_integer_", "NA_real_"].map((word) => [word, null] as const),
  ["null", NULL_CHOICE],
  ["Inf", Infinity],
]);

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Far from the depth that would overflow the stack. */
const MAX_DEPTH = 500;

export interface Token {
  text: string;
  /** Where it starts in the expression. */
  index: number;
  /** What it means by itself; absent for an operator or a bracket. */
  leaf?: Expression;
}

export function tokensOf(source: string): Token[] {
  return [...source.matchAll(TOKEN)].map(({ 0: text, 1: string, 2: number, 3: name, index }): Token => {
    if (string) {
      const value = text.slice(1, -1).replace(/\\(.)/gs, (_, escaped: string) => ESCAPES[escaped] ?? escaped);
      return { text, index, leaf: { type: "constant", value } };
    }
    if (number) {
      const isInteger = text.endsWith("L");
      return { text, index, leaf: { type: "constant", value: Number(text.replace("L", "")), isInteger } };
    }
    if (CONSTANTS.has(text)) return { text, index, leaf: { type: "constant", value: CONSTANTS.get(text)! } };
    return name ? { text, index, leaf: { type: "name", name: text.replaceAll("`", "") } } : { text, index };
  });
}

/** Throws an error that says what is out of place. */
export function parseExpression(source: string): Expression {
  const parser = new Parser(tokensOf(source));
  const expression = parser.expression(0);
  parser.expect(undefined);
  return expression;
}

/** Precedence climbing. */
class Parser {
  private at = 0;
  private depth = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  /** Reads on for as long as operators bind tighter than `floor`. */
  expression(floor: number): Expression {
    if (++this.depth > MAX_DEPTH) throw new Error("it is nested too deeply");
    let left = this.operand();
    for (;;) {
      const name = this.peek() ?? "";
      const operator = Object.hasOwn(BINARY, name) ? BINARY[name] : undefined;
      if (!operator || operator.precedence <= floor) break;
      this.at++;
      const right = this.expression(operator.precedence - (operator.groupsRight ? 1 : 0));
      left = { type: "operator", name, args: [left, right] };
    }
    this.depth--;
    return left;
  }

  expect(text: string | undefined): void {
    if (!this.take(text)) throw this.unexpected();
  }

  private operand(): Expression {
    const { text, leaf } = this.tokens[this.at] ?? {};
    if (leaf) {
      this.at++;
      return leaf.type === "name" && this.take("(") ? { type: "call", name: leaf.name, args: this.list(")") } : leaf;
    }
    if (this.take("[")) return { type: "call", name: "c", args: this.list("]"), isInBrackets: true };
    if (this.take("!")) return { type: "operator", name: "!", args: [this.expression(NOT_PRECEDENCE)] };
    if (this.take("-") || this.take("+")) {
      return { type: "operator", name: text!, args: [this.expression(SIGN_PRECEDENCE)] };
    }
    this.expect("(");
    const inner = this.expression(0);
    this.expect(")");
    return inner;
  }

  private list(end: string): Argument[] {
    const args: Argument[] = [];
    while (!this.take(end)) {
      const label = this.peek(1) === "=" ? this.peek() : undefined;
      if (label) this.at += 2;
      args.push({ ...this.expression(0), label });
      if (this.peek() !== end) this.expect(",");
    }
    return args;
  }

  private peek(ahead = 0): string | undefined {
    return this.tokens[this.at + ahead]?.text;
  }

  private take(text: string | undefined): boolean {
    const isNext = this.peek() === text;
    if (isNext) this.at++;
    return isNext;
  }

  private unexpected(): Error {
    const text = this.peek();
    if (text === undefined) return new Error("it ends too soon");
    return new Error(/^["']$/.test(text) ? `a ${text} is not closed` : `${quote(text)} is out of place`);
  }
}
