import { InputError, oneOrMore, quote } from "@sweeplab/core";
import * as z from "zod";
import { amount, group, listOf, positive, rateFields } from "../fields.ts";
import { MAX_VALUE } from "../limits.ts";
import type { InstanceParts, Matrix, Speeds } from "../parts.ts";

const FORMATS = ["instance", "etc", "etc-priorities", "csv", "gocj", "dax", "wfformat", "swf"] as const;
export type Format = (typeof FORMATS)[number];

export const fileEntrySchema = z.strictObject({
  file: z.string().min(1).describe("A path or glob, relative to the sweep file; one instance per match"),
  format: z.enum(FORMATS).optional().describe("Default: told from the content"),
  group,
  mips: listOf(positive).optional().describe("A speed per machine, for a file that brings no machines"),
  bandwidth: z
    .union([positive, z.literal("free")])
    .optional()
    .describe("Bytes per second between machines; required when the file has data sizes"),
  tasks: z.int().min(1).optional().describe("The rows of a matrix that has no header"),
  machines: z.int().min(1).optional().describe("The columns of a matrix that has no header"),
  first: z.int().min(1).optional().describe("Read only this many jobs of an SWF log"),
  ...rateFields(oneOrMore(amount)),
});
export type FileEntry = z.infer<typeof fileEntrySchema>;

export interface Source {
  /** As messages name the file. */
  path: string;
  text: string;
  entry: FileEntry;
}

/** What a file says by itself. Its entry in the sweep file may still have to bring the machines. */
export interface Reading extends Omit<InstanceParts, "work"> {
  work: Matrix | Speeds | Pick<Speeds, "length">;
  /** What was ignored or repaired. */
  notes?: string[];
}

/** The speed at which a recorded runtime counts as measured. */
export const RECORDED_MIPS = 1000;

export function errorAt(path: string, line: number, message: string): InputError {
  return new InputError(`${path}:${line}: ${message}`);
}

/** Like `Number`, but NaN for an empty word and for one such as 0x10, which no data file means as a number. */
export const decimal = (word: string): number => (word === "" || /^0[box]/i.test(word) ? Number.NaN : Number(word));

export const isAmount = (value: number): boolean => value >= 0 && value <= MAX_VALUE;

export const notAnAmount = (received: unknown, what: string): string =>
  `received ${quote(received)} as ${what}; expected a number from 0 to ${MAX_VALUE}`;

export interface Line {
  line: number;
  content: string;
}

/** The lines that are not blank, trimmed and numbered from 1, without holding them all. */
export function* linesOf(text: string): Iterable<Line> {
  const ending = /\r\n?|\n/g;
  for (let start = 0, line = 1; start < text.length; line++) {
    const end = ending.test(text) ? ending.lastIndex : text.length;
    const content = text.slice(start, end).trim();
    if (content !== "") yield { line, content };
    start = end;
  }
}

/** A note about `count` things, or none when there are none. */
export const noteIf = (count: number, note: string): string[] => (count > 0 ? [`${note}: ${count}`] : []);
