// irace runs its files as R. This reads the plain part of that language, and runs nothing.
import jsep from "jsep";

export type Scalar = string | number | boolean;

/** A vector; NA and NULL are empty. */
export type Value = Scalar[];

const CONSTANTS = new Map<string, Value>([
  ["TRUE", [true]],
  ["T", [true]],
  ["FALSE", [false]],
  ["F", [false]],
  ["NA", []],
  ["NULL", []],
]);

const OPERATORS = new Map<string, (a: number, b: number) => number>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => a / b],
]);

function numberOf([first, ...others]: Value): number {
  if (typeof first !== "number" || others.length > 0) throw new Error("arithmetic takes single numbers");
  return first;
}

/** Element by element, repeating the shorter vectors. */
function paste(values: Value[], separator: string): Value {
  const length = Math.max(...values.map((value) => value.length));
  return Array.from({ length }, (_, at) => values.map((value) => value[at % value.length]).join(separator));
}

const FUNCTIONS = new Map<string, (values: Value[]) => Value>([
  ["c", (values) => values.flat()],
  ["file.path", (values) => paste(values, "/")],
  ["paste", (values) => paste(values, " ")],
  ["paste0", (values) => paste(values, "")],
  ["min", (values) => [Math.min(...values.map(numberOf))]],
  ["max", (values) => [Math.max(...values.map(numberOf))]],
  ["floor", ([value = []]) => [Math.floor(numberOf(value))]],
  ["ceiling", ([value = []]) => [Math.ceil(numberOf(value))]],
]);

/** R marks whole numbers with an L. Strings are matched to be passed over. */
const WHOLE_NUMBER = /("[^"]*"|'[^']*')|\b(\d+)L\b/g;

jsep.addIdentifierChar(".");

export function evaluate(text: string, variables: ReadonlyMap<string, Value>): Value {
  // A name may start with a dot, which the parser would take for a number's.
  const parsable = text
    .replace(WHOLE_NUMBER, "$1$2")
    .replace(/("[^"]*"|'[^']*')|(?<![\w.])\.(?=[a-z])/gi, (dot, quoted) => quoted ?? `$${dot}`);
  return reduce(jsep(parsable) as jsep.CoreExpression, variables);
}

function reduce(node: jsep.CoreExpression, variables: ReadonlyMap<string, Value>): Value {
  const inner = (part: jsep.Expression): Value => reduce(part as jsep.CoreExpression, variables);
  if (node.type === "Literal" && node.value !== null) return [node.value as Scalar];
  if (node.type === "Identifier") {
    const value = variables.get(node.name.replace(/^\$/, "")) ?? CONSTANTS.get(node.name);
    if (value) return value;
    throw new Error(`${node.name} has no value (text needs quotes)`);
  }
  const operate = "operator" in node ? OPERATORS.get(String(node.operator)) : undefined;
  if (node.type === "UnaryExpression" && operate) return [operate(0, numberOf(inner(node.argument)))];
  if (node.type === "BinaryExpression" && operate) {
    return [operate(numberOf(inner(node.left)), numberOf(inner(node.right)))];
  }
  const call = node.type === "CallExpression" && FUNCTIONS.get(String(node.callee.name));
  if (call) return call(node.arguments.map(inner));
  throw new Error(`only text, numbers, arithmetic and ${[...FUNCTIONS.keys()].join(", ")} are read; no R is run`);
}
