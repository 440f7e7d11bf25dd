import { quote } from "@sweeplab/core";
import type { OutputFile } from "@sweeplab/processes";
import { visibleText } from "./lines.ts";

const BLOCK_BYTES = 64 * 1024;

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Python's json module writes these, though JSON has no such words. Strings are matched to be passed over. */
const NOT_JSON = /"(?:[^"\\]|\\.)*"|-?\b(?:NaN|Infinity)\b/g;

/** A printed number, including the spellings of NaN and infinity; undefined for other text. */
export function parseNumber(text: string): number | undefined {
  if (DECIMAL.test(text)) return Number(text);
  if (/^[+-]?nan?$/i.test(text)) return Number.NaN;
  return /^[+-]?inf(inity)?$/i.test(text) ? (text.startsWith("-") ? -Infinity : Infinity) : undefined;
}

/** The number or JSON object on a line; undefined when it holds neither. */
export function parseAnswer(line: string): number | Record<string, unknown> | undefined {
  if (!line.startsWith("{")) return parseNumber(line);
  try {
    if (!/NaN|Infinity/.test(line)) return JSON.parse(line);
    return JSON.parse(line.replace(NOT_JSON, (token) => (token.startsWith('"') ? token : `"${token}"`)));
  } catch {
    return undefined;
  }
}

/**
 * The JSON object that ends a line, and the text before it: a progress bar or a print without a newline leaves some.
 * A number after text is never taken, since "epoch 10" ends in one too.
 */
export function objectAtEnd(line: string): { before: string; object: Record<string, unknown> } | undefined {
  if (!line.endsWith("}")) return undefined;
  const whole = parseAnswer(line);
  if (typeof whole === "object") return { before: "", object: whole };
  let depth = 0;
  for (const { 0: brace, index } of line.matchAll(/[{}]/g)) {
    // The inner part of a broken object is no answer.
    const object = brace === "{" && depth === 0 ? parseAnswer(line.slice(index)) : undefined;
    if (typeof object === "object") return { before: line.slice(0, index), object };
    depth = Math.max(0, depth + (brace === "{" ? 1 : -1));
  }
  return undefined;
}

/** The last line that shows anything, however long. A carriage return ends one too, as progress bars use it. */
export function lastLineOf(file: OutputFile): string {
  for (let bytes = BLOCK_BYTES; ; bytes *= 8) {
    const text = visibleText(file.tail(bytes)).trimEnd();
    const start = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
    if (start > 0 || !file.isLongerThan(bytes)) return text.slice(start).trim();
  }
}

export const answerOn = (line: string): number | Record<string, unknown> | undefined =>
  parseNumber(line) ?? objectAtEnd(line)?.object;

/** For a command whose last line holds no answer. `metric` is the objective's, where a pattern could pick that out. */
export function noAnswerOn(line: string, metric: string | undefined): Error {
  const received = line === "" ? "printed nothing to standard output" : `printed ${quote(line)} last`;
  const advice = metric ? `; to read other output, add a pattern, such as pattern: "${metric}={${metric}}"` : "";
  return new Error(`the command ${received}; its last line must be a number, or a JSON object on one line${advice}`);
}
