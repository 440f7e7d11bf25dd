import type Papa from "papaparse";
import { looksNumeric } from "./numbers.ts";

/** The comma comes last, since a file with another separator may have commas in its numbers. */
const SEPARATORS = ["\t", ";", "|", ","];
/** How many of the first rows decide the layout of a file. */
export const SAMPLE_ROWS = 100;
const SAMPLE_WIDTH = 2000;

/** A header of names and rows just as wide, as programs write. Its cells may then hold any other separator. */
function isRegularCsv(papa: typeof Papa, sample: string): boolean {
  const options = { delimiter: ",", newline: "\n", preview: SAMPLE_ROWS, skipEmptyLines: true } as const;
  const [header = [], ...rows] = papa.parse<string[]>(sample, options).data;
  const hasNames = header.length > 2 && header.every((cell) => /^(\p{L}[^\t;|]*)?$/u.test(cell));
  // The sample may end in the middle of its last row.
  return hasNames && rows.slice(0, Math.max(1, rows.length - 1)).every(({ length }) => length === header.length);
}

/** Joins 91.2 ± 0.4 and 91.2 (0.4) into one word, for where spaces separate the cells. */
export const joinSpreads = (text: string): string => text.replace(/ ?(±|\+\/-) ?| (\([\d.,]+\))/g, "$1$2");

/** What separates the cells of `text`. A space stands for any run of blanks, and a line break for a single column. */
export function separatorOf(papa: typeof Papa, text: string): string {
  const sample = text.slice(0, 1_000_000);
  if (isRegularCsv(papa, sample)) return ",";
  const lines = sample
    .split("\n")
    .filter((line) => line.trim() !== "")
    .slice(0, SAMPLE_ROWS)
    .map((line) => line.slice(0, SAMPLE_WIDTH));
  // The later half says most, since titles come first.
  const later = lines.slice(lines.length >> 1);
  const mostly = (test: (line: string) => boolean): boolean => 2 * later.filter(test).length >= later.length;
  const found = SEPARATORS.find((delimiter) =>
    mostly((line) => (papa.parse<string[]>(line, { delimiter }).data[0]?.length ?? 0) > 1),
  );
  if (found !== undefined && found !== ",") return found;

  const words = (line: string): string[] => joinSpreads(line.trim()).split(/ +/);
  const spaced = (line: string): boolean => words(line).length > 1 && words(line).slice(1).every(looksNumeric);
  const heading = lines[lines.findIndex((line) => looksNumeric(line.trim())) - 1];
  if (heading !== undefined && /^[^,]+$/.test(heading) && later.every((line) => looksNumeric(line.trim()))) {
    if (words(heading).length === 1 || !mostly(spaced)) return "\n";
  }
  return mostly((line) => spaced(line) && !/, |,.*[a-z]|^\S*[a-z]\S*,/i.test(line)) ? " " : ",";
}
