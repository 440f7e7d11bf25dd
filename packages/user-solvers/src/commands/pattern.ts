// An entry's `pattern:`, which picks metrics out of whatever a command prints.
import { InputError, messageOf, metricsNeeded, type Objective, quote, within } from "@sweeplab/core";
import { parseNumber } from "./answer.ts";

const SLOT = /(?<!\\[pPu])\{([A-Za-z_][\w./-]*)\}/;

const NUMBER = String.raw`[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?:[nN]a[nN]|NAN|[iI]nf(?:inity)?|INF)\b)`;

/** Matched only to be refused, since 1,024 and 0,5 must not be read as 1 and 0. */
const WITH_COMMA = String.raw`[-+]?\d+(?:,\d+)+(?:\.\d+)?`;

export interface Pattern {
  /** The metrics that it gives, which may include `step`. */
  names: string[];
  /** The text that each match in a line gives for each metric, in order. */
  matchesIn(line: string): [name: string, text: string][][];
}

/** Text with `{name}` for each number, or else a regular expression, whose one unnamed group gives `onlyMetric`. */
export function compilePattern(written: string, onlyMetric: string | undefined): Pattern {
  const refuse = (advice: string): never => {
    throw new InputError(`received ${quote(written)}; ${advice}`);
  };
  if (/[\r\n]/.test(written)) refuse("a pattern matches within one line; list one for each line");
  if (SLOT.test(written)) {
    if (written.includes("\\"))
      refuse("beside {name}, text stands for itself and only .* is special; leave out the \\");
    return patternOfText(written.trim());
  }
  const example = 'put a metric\'s name where its number is printed, as in "val_loss={val_loss}"';
  // Python spells a named group with a P.
  const source = written.replaceAll("(?P<", "(?<");
  let expression: RegExp;
  try {
    expression = new RegExp(source, "g");
  } catch (error) {
    return refuse(`${messageOf(error)}; ${example}`);
  }
  // With an empty alternative it matches anything, and so shows its groups.
  const { length, groups } = new RegExp(`${source}|`).exec("")!;
  if (groups) return patternOf(expression, Object.keys(groups), (match, name) => match.groups![name]);
  if (length !== 2 || onlyMetric === undefined) return refuse(example);
  return patternOf(expression, [onlyMetric], (match) => match[1]);
}

function patternOfText(written: string): Pattern {
  // Text and names take turns.
  const parts = written.split(SLOT);
  const source = parts.map((part, at) => {
    if (at % 2 === 0) return part.split(".*").map(literally).join(".*?");
    return parts[at + 1]!.startsWith(",") ? String.raw`\s*(${NUMBER})` : String.raw`\s*(${WITH_COMMA}|${NUMBER})`;
  });
  const names = parts.filter((_, at) => at % 2 === 1);
  const expression = new RegExp(source.join(""), "g");
  return patternOf(expression, names, (match, name) => match[names.indexOf(name) + 1]);
}

/** Spaces may vary, as they do in aligned columns. A word matches only from its start: loss is not val_loss. */
function literally(text: string): string {
  const escaped = text.replace(/[$()*+.?[\]^{|}]/g, "\\$&").replace(/\s+/g, String.raw`\s+`);
  return /^[A-Za-z]/.test(text) ? `(?<![A-Za-z_][\\d/]?)${escaped}` : escaped;
}

function patternOf(
  expression: RegExp,
  names: string[],
  textIn: (match: RegExpMatchArray, name: string) => string | undefined,
): Pattern {
  const found = (match: RegExpMatchArray): [string, string][] =>
    names.flatMap((name) => {
      const text = textIn(match, name);
      return text === undefined ? [] : [[name, text]];
    });
  return { names, matchesIn: (line) => Array.from(line.matchAll(expression), found) };
}

/** The number that a pattern found. */
export function numberFound(name: string, text: string): number {
  const number = parseNumber(text.trim());
  if (number !== undefined) return number;
  throw new Error(`the pattern found ${quote(text)} for ${name}; expected a plain number such as 1024.5`);
}

/** What a bare number stands for. Undefined when the objective has several metrics. */
export function onlyMetricOf(objective: Objective): string | undefined {
  const names = metricsNeeded(objective);
  return names.length === 1 ? names[0] : undefined;
}

/** Throws unless the patterns can be read, and give all of the objective's metrics. */
export function checkPatterns(written: readonly string[], objective: Objective): void {
  const names = written.flatMap(
    (pattern, index) => within([index], () => compilePattern(pattern, onlyMetricOf(objective))).names,
  );
  const missing = metricsNeeded(objective).find((name) => !names.includes(name));
  if (missing === undefined) return;
  const other = names.find((name) => name !== "step");
  const instead = objective.runtime
    ? `write runtime: ${other}`
    : `add objective: { minimize: ${other} } or { maximize: ${other} }`;
  const advice = other ? `, or ${instead}` : "";
  throw new InputError(`no pattern gives ${missing}, which is the objective; put {${missing}} in one${advice}`);
}
