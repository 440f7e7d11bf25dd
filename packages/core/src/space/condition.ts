import { InputError, messageOf, quote } from "../errors.ts";
import type { Params } from "../parameters.ts";
import { compileExpression } from "./expression.ts";
import { asNumber, type Operand, truthOf } from "./operators.ts";
import { parseExpression } from "./syntax.ts";

/** A parsed `when` or `forbid`. */
export interface Condition {
  /** The parameters that it reads. */
  names: string[];
  /** False too when the answer depends on a parameter that `params` lacks. */
  holds(params: Params): boolean;
}

/** A parsed bound of a range. */
export interface Formula {
  names: string[];
  /** NaN when it gives no number. */
  valueFor(params: Params): number;
}

const MAX_LENGTH = 5000;

export function parseCondition(text: string): Condition {
  const { names, evaluate } = parse(text, "condition", "mode == 'tree' && depth > 2");
  return { names, holds: (params) => truthOf(evaluate(params) as Operand) === true };
}

export function parseFormula(text: string): Formula {
  const { names, evaluate } = parse(text, "formula", "2 * depth + 1, or a plain number");
  return { names, valueFor: (params) => asNumber(evaluate(params) as Operand) };
}

function parse(text: string, kind: string, example: string): ReturnType<typeof compileExpression> {
  if (text.length > MAX_LENGTH) throw new InputError(`a ${kind} has at most ${MAX_LENGTH} characters; split it`);
  try {
    return compileExpression(parseExpression(text));
  } catch (error) {
    throw new InputError(`cannot read ${quote(text)}: ${messageOf(error)}; write a ${kind} like ${example}`);
  }
}
