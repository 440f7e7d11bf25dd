import { quote } from "@sweeplab/core";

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
    return JSON.parse(line.replace(NOT_JSON, (token) => (token.startsWith('"') ? token : `"${token}"`)));
  } catch {
    return undefined;
  }
}

/** The answer on a command's last line of output. */
export function readAnswer(line: string): number | Record<string, unknown> {
  const answer = parseAnswer(line);
  if (answer !== undefined) return answer;
  const received = line === "" ? "printed nothing to standard output" : `printed ${quote(line)} last`;
  throw new Error(`the command ${received}; its last line must be a number, or a JSON object on one line`);
}
