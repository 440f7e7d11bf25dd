import jsep from "jsep";
import { InputError, messageOf, quote, suggest } from "../errors.ts";
import { plainValue } from "../numerals.ts";
import type { Params } from "../parameters.ts";
import { BINARY, FUNCTIONS, isEqual, negate, type Operand, truthOf } from "./operators.ts";

/** A parsed `when` or `forbid`. */
export interface Condition {
  /** The parameters that it reads. */
  names: string[];
  /** False too when the answer depends on a parameter that `params` lacks. */
  holds(params: Params): boolean;
}

type Term = (params: Params) => Operand;

const MAX_LENGTH = 5000;
const MEMBERSHIP = ["%in%", "in"];
const CONSTANTS: Record<string, boolean> = { TRUE: true, FALSE: false, True: true, False: false };

// R's operators and dotted names, which irace's parameter files use.
jsep.addIdentifierChar(".");
for (const [operator, { precedence }] of Object.entries(BINARY))
  jsep.addBinaryOp(operator, precedence, operator === "^");
for (const operator of MEMBERSHIP) jsep.addBinaryOp(operator, BINARY["%%"]!.precedence);

export function parseCondition(text: string): Condition {
  const { names, term } = parse(text, "condition", "mode == 'tree' && depth > 2");
  return { names, holds: (params) => truthOf(term(params)) === true };
}

/** A parsed bound of a range. */
export interface Formula {
  names: string[];
  /** NaN when it gives no number. */
  valueFor(params: Params): number;
}

export function parseFormula(text: string): Formula {
  const { names, term } = parse(text, "formula", "2 * depth + 1, or a plain number");
  return { names, valueFor: (params) => Number(term(params) ?? Number.NaN) };
}

/** Reads `text` into a tree of known operators and functions. Nothing in it is ever run as code. */
function parse(text: string, kind: string, example: string): { names: string[]; term: Term } {
  if (text.length > MAX_LENGTH) throw new InputError(`a ${kind} has at most ${MAX_LENGTH} characters; split it`);
  const names = new Set<string>();
  try {
    const term = compile(jsep(text), names);
    return { names: [...names], term };
  } catch (error) {
    throw new InputError(`cannot read ${quote(text)}: ${messageOf(error)}; write a ${kind} like ${example}`);
  }
}

function compile(expression: jsep.Expression, names: Set<string>): Term {
  const node = liftPrefix(expression);
  switch (node.type) {
    case "Literal":
      return () => node.value as Operand;
    case "Identifier": {
      const { name } = node;
      if (Object.hasOwn(CONSTANTS, name)) return () => CONSTANTS[name]!;
      names.add(name);
      return (params) => (Object.hasOwn(params, name) ? plainValue(params[name]!) : null);
    }
    case "UnaryExpression": {
      const argument = compile(node.argument, names);
      if (node.operator === "!") return (params) => negate(argument(params));
      const { apply } = binary(node.operator);
      return (params) => apply(0, argument(params));
    }
    case "BinaryExpression":
      return compileBinary(node, names);
    case "CallExpression": {
      const name = String(node.callee.name);
      if (!Object.hasOwn(FUNCTIONS, name)) {
        throw new Error(`unknown function ${name} (${suggest(name, Object.keys(FUNCTIONS))})`);
      }
      const { apply, variadic } = FUNCTIONS[name]!;
      if (!variadic && node.arguments.length !== 1) throw new Error(`${name} takes one value`);
      const terms = node.arguments.map((argument) => compile(argument, names));
      return (params) => apply(terms.map((term) => term(params)));
    }
    default:
      throw new Error("it is not one comparison, or several joined by && or ||");
  }
}

function compileBinary({ operator, left, right }: jsep.BinaryExpression, names: Set<string>): Term {
  const first = compile(left, names);
  if (MEMBERSHIP.includes(operator)) {
    const members = membersOf(right as jsep.CoreExpression).map((member) => compile(member, names));
    return (params) => members.some((member) => isEqual(first(params), member(params)));
  }
  const { apply } = binary(operator);
  const second = compile(right, names);
  return (params) => apply(first(params), second(params));
}

function binary(operator: string): (typeof BINARY)[string] {
  const known = BINARY[operator];
  if (!known) throw new Error(`unknown operator ${operator}`);
  return known;
}

function membersOf(node: jsep.CoreExpression): jsep.Expression[] {
  if (node.type === "ArrayExpression") return node.elements.filter((element) => element !== null);
  return node.type === "CallExpression" && node.callee.name === "c" ? node.arguments : [node];
}

/** The parser binds prefixes tightest, but `!a %in% b` means `!(a %in% b)`, and `-a^2` means `-(a^2)`. */
function liftPrefix(expression: jsep.Expression): jsep.CoreExpression {
  const node = expression as jsep.CoreExpression;
  if (node.type !== "BinaryExpression") return node;
  const left = liftPrefix(node.left);
  if (left.type !== "UnaryExpression") return node;
  const isLooser = left.operator === "!" ? !/^[&|]/.test(node.operator) : node.operator === "^";
  return isLooser ? { ...left, argument: { ...node, left: left.argument } } : node;
}
