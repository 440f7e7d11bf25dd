// irace holds every choice as text, and R compares text with a number as text: "10" < 5, and "1.0" != 1.
// A sweep compares such choices as numbers. This rewrites the rules for which that makes a difference.
import {
  comparesText,
  compileExpression,
  type Expression,
  type ParameterValue,
  type Params,
  parseExpression,
  quote,
  tokensOf,
} from "@sweeplab/core";
import type { Line } from "./lines.ts";

/** A comparison with more cases than this is rewritten without being tried. */
export const MAX_CASES = 10_000;

/** One of a parameter's values, in a sweep and in irace. */
export interface Spelling {
  ours: ParameterValue;
  theirs: ParameterValue;
}

export interface Compared {
  isChoice: boolean;
  /** Undefined when there are too many to try. */
  values: readonly Spelling[] | undefined;
}

/** Constants in a sweep, but names in R. */
const NOT_CONSTANT_IN_R = /^(true|false|True|False|null)$/;

/** `rule` as a sweep's condition that holds wherever it does in irace. It stays as written if it can. */
export function asInR(rule: string, line: Line, parameters: ReadonlyMap<string, Compared>, notes: string[]): string {
  const written = replaceTokens(rule, (text) => (NOT_CONSTANT_IN_R.test(text) ? `\`${text}\`` : text));
  const exact = replaceTokens(written, (text, leaf) => {
    const isChoice = leaf?.type === "name" && parameters.get(leaf.name)?.isChoice;
    const isText = leaf?.type === "constant" && typeof leaf.value === "string";
    return isChoice || isText ? `as.character(${text})` : text;
  });
  const [ours, theirs] = [written, exact].map((text) => operatorsIn(parseExpression(text)));
  const differs = theirs!.map((node, at) => comparesText(node) && !agree(ours![at]!, node, line, parameters));
  if (!differs.includes(true)) return written;
  notes.push(
    line.locate(
      `as in irace, ${quote(rule)} compares text, in which 10 < 5 and 0.0001 is "1e-04"; as.numeric() compares numbers`,
    ),
  );
  return exact;
}

/** Leaves the names of functions and of their arguments alone. */
function replaceTokens(rule: string, replace: (text: string, leaf?: Expression) => string): string {
  const tokens = tokensOf(rule);
  return tokens.reduceRight((result, { text, index, leaf }, at) => {
    if (["(", "="].includes(tokens[at + 1]?.text ?? "")) return result;
    return result.slice(0, index) + replace(text, leaf) + result.slice(index + text.length);
  }, rule);
}

function operatorsIn(node: Expression): Expression[] {
  if (!("args" in node)) return [];
  return [...(node.type === "operator" ? [node] : []), ...node.args.flatMap(operatorsIn)];
}

/** Whether two forms of a comparison give the same answer for all values of the parameters that they read. */
function agree(written: Expression, exact: Expression, line: Line, parameters: ReadonlyMap<string, Compared>): boolean {
  const [ours, theirs] = [compileExpression(written), compileExpression(exact)];
  let cases: Record<keyof Spelling, Params>[] = [{ ours: {}, theirs: {} }];
  for (const name of ours.names) {
    const values = parameters.has(name) ? parameters.get(name)!.values : [];
    if (!values || cases.length * values.length > MAX_CASES) return false;
    cases = cases.flatMap((inactive) => [
      inactive,
      ...values.map((value) => ({
        ours: { ...inactive.ours, [name]: value.ours },
        theirs: { ...inactive.theirs, [name]: value.theirs },
      })),
    ]);
  }
  const padded = cases.find((one) => theirs.evaluate(one.ours) !== theirs.evaluate(one.theirs));
  if (padded) {
    const values = Object.values(padded.theirs).map(quote).join(" and ");
    throw line.error(
      `irace compares ${values} here, with the space after it; remove that space from the list of values`,
    );
  }
  return cases.every((one) => ours.evaluate(one.ours) === theirs.evaluate(one.ours));
}
