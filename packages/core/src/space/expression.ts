// Turns an expression into a function of the values that it names. Nothing in it is ever run as code.
import { suggest } from "../errors.ts";
import { isMarked, marked, plainValue, withoutMarks } from "../numerals.ts";
import { FUNCTIONS, type KnownFunction } from "./functions.ts";
import {
  asNumber,
  BINARY,
  isList,
  isMember,
  itemwise,
  negate,
  type Operand,
  type Operands,
  sequence,
} from "./operators.ts";
import type { Argument, Expression } from "./syntax.ts";

/** A name that is missing here is NA. */
type Values = Readonly<Record<string, Operands>>;
type Term = (values: Values) => Operands;
type Call = Extract<Expression, { args: unknown }>;

export interface CompiledExpression {
  /** The names that it reads. */
  names: string[];
  evaluate: Term;
}

export interface Dialect {
  functions?: Readonly<Record<string, KnownFunction>>;
  /** Otherwise a list can only follow `in`, and the result is a single value. */
  allowsLists?: boolean;
  /** The result is text, as R would write it. */
  asText?: boolean;
}

/** Throws an error that says what cannot be read. */
export function compileExpression(expression: Expression, dialect: Dialect = {}): CompiledExpression {
  const compiler = new Compiler({ ...FUNCTIONS, ...dialect.functions });
  const evaluate = compiler.term(expression, dialect.allowsLists ?? false, dialect.asText);
  return { names: [...new Set(compiler.names)], evaluate };
}

class Compiler {
  readonly names: string[] = [];

  constructor(private readonly functions: Readonly<Record<string, KnownFunction>>) {}

  term(node: Expression, allowsLists: boolean, asText = false): Term {
    const namesBefore = this.names.length;
    const term = asText ? this.text(node, allowsLists) : this.plain(node, allowsLists);
    if (this.names.length > namesBefore) return term;
    const constant = term({});
    return () => constant;
  }

  private plain(node: Expression, allowsLists: boolean): Term {
    if (node.type === "constant") return () => node.value;
    if (node.type !== "name") {
      return node.type === "call" ? this.call(node, allowsLists) : this.operator(node, allowsLists);
    }
    const { name } = node;
    this.names.push(name);
    return (values) => (Object.hasOwn(values, name) ? plainValue(values[name]!) : null);
  }

  private text(node: Expression, allowsLists: boolean): Term {
    const term = this.plain(node, allowsLists);
    const write = isWrittenInFull(node) ? String : shortestNotation;
    const textOf = (item: Operand): Operand =>
      typeof item === "number" ? write(item) : typeof item === "boolean" ? String(item).toUpperCase() : item;
    return (values) => {
      const named = node.type === "name" ? values[node.name] : undefined;
      return isMarked(named) ? withoutMarks(String(named)) : itemwise([term(values)], textOf);
    };
  }

  private operator(node: Call, allowsLists: boolean): Term {
    const { name, args } = node;
    const [left, right] = args as [Expression, Expression?];
    if (!right) {
      const argument = this.term(left, allowsLists);
      const sign = name === "-" ? -1 : 1;
      const apply = name === "!" ? negate : (item: Operand) => nullForNaN(sign * asNumber(item) + 0);
      if (allowsLists) return (values) => itemwise([argument(values)], apply);
      return (values) => apply(argument(values) as Operand);
    }
    const { apply } = BINARY[name]!;
    const asText = comparesText(node);
    const first = this.term(left, allowsLists && name !== ":", asText);
    const second = this.term(right, name !== ":" && (allowsLists || !apply), asText);
    if (name === ":") {
      if (!allowsLists) throw misplacedList();
      return (values) => sequence(asNumber(first(values) as Operand), asNumber(second(values) as Operand));
    }
    if (!apply) {
      return (values) => {
        const [item, list] = [first(values), second(values)];
        return isList(item) ? item.map((each) => isMember(each, list)) : isMember(item, list);
      };
    }
    const compare: typeof apply =
      asText && /[<>]/.test(name) ? (a, b) => (a === null || b === null ? null : apply(collate(a, b), 0)) : apply;
    if (allowsLists) return (values) => itemwise([first(values), second(values)], compare);
    return (values) => compare(first(values) as Operand, second(values) as Operand);
  }

  /** `[64, 64]` as one value, to compare with a choice that is a list. */
  private listValue({ args }: Call): Term {
    const items = args.map((item) => this.term(item, false));
    return (values) => marked(items.map((item) => item(values) as Operand));
  }

  private call(node: Call, allowsLists: boolean): Term {
    const { name, args, isInBrackets } = node;
    if (isInBrackets && !allowsLists) return this.listValue(node);
    const known = Object.hasOwn(this.functions, name) ? this.functions[name] : undefined;
    if (!known) throw new Error(`unknown function ${name} (${suggest(name, Object.keys(this.functions))})`);
    if (known.makesList && !allowsLists) throw misplacedList();
    const compile = (argument: Argument): Term =>
      isInBrackets && argument.type === "call" && argument.isInBrackets
        ? this.listValue(argument)
        : this.term(argument, allowsLists, known.readsText);
    const { named, rest } = matchArguments(name, known.takes, args);
    const [terms, others] = [named.map((argument) => argument && compile(argument)), rest.map(compile)];
    const { applyToItems } = known;
    if (applyToItems && !allowsLists && args.length === 1) {
      const only = terms[0] ?? others[0]!;
      return (values) => applyToItems(only(values) as Operand);
    }
    return (values) =>
      known.apply(
        terms.map((term) => term?.(values)),
        others.map((term) => term(values)),
      );
  }
}

/** As in R: labelled arguments go to their names, and the others fill the remaining places in order. */
function matchArguments(
  name: string,
  takes: readonly string[],
  args: readonly Argument[],
): { named: (Argument | undefined)[]; rest: Argument[] } {
  const places = takes.filter((place) => place !== "...");
  const hasRest = places.length < takes.length;
  const rest = args.filter(({ label }) => label === undefined);
  const named = places.map(
    (place) => args.find(({ label }) => label === place.replace("?", "")) ?? (hasRest ? undefined : rest.shift()),
  );
  const used = named.filter(Boolean).length + (hasRest ? rest.length : 0);
  if (used < args.length || places.some((place, at) => !named[at] && !place.endsWith("?"))) {
    throw new Error(`write ${name}(${takes.join(", ").replaceAll("?", "")})`);
  }
  return { named, rest };
}

const misplacedList = (): Error => new Error("a list can only follow %in% or in");

const nullForNaN = (item: Operand): Operand => (Number.isNaN(item) ? null : item);

/** `as.character(level) > 5` compares "10" with "5", as R does. Without the call, the choice "10" is a number. */
export const comparesText = (node: Expression): boolean =>
  node.type === "operator" && BINARY[node.name]?.compares === true && node.args.some(isText);

const isText = (node: Expression): boolean =>
  node.type === "call" && (node.name === "as.character" || (node.name === "c" && node.args.some(isText)));

/** R never gives its integers an exponent, and a parameter keeps the spelling that it has. */
function isWrittenInFull(node: Expression): boolean {
  if (node.type === "constant") return node.isInteger ?? false;
  if (node.type === "name" || node.name === ":" || node.name === "as.integer") return true;
  return ["c", "-", "+", "*"].includes(node.name) && node.args.every(isWrittenInFull);
}

/** With up to 15 significant digits, as R has them. */
export const withoutExponent = (value: number): string =>
  value.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 15 });

/** R takes the exponent wherever that is shorter: 1e+05, but 120000. */
function shortestNotation(value: number): string {
  if (!Number.isFinite(value)) return value < 0 ? "-Inf" : "Inf";
  const full = withoutExponent(value);
  const short = Number(full)
    .toExponential()
    .replace(/(?<=e[+-])\d$/, "0$&");
  return short.length < full.length ? short : full;
}

/** R orders text by its locale. This is the order of English, on every host. */
const collate = (a: Operand, b: Operand): number => String(a).localeCompare(String(b), "en");
