import { basename, dirname } from "node:path";
import { diskFiles, InputError } from "@sweeplab/core";

/** A line of one of an irace project's files, without its comment. */
export class Line {
  constructor(
    readonly file: string,
    readonly number: number,
    readonly text: string,
  ) {}

  error(message: string): InputError {
    return new InputError(`${this.file}:${this.number}: ${message}`);
  }
}

const QUOTED_OR_COMMENT = /("[^"]*"|'[^']*')|#.*/g;

/** The lines that say something. */
export function linesOf(file: string, text: string): Line[] {
  return text
    .split(/\r\n?|\n/)
    .map((line, index) => new Line(file, index + 1, line.replace(QUOTED_OR_COMMENT, "$1").trim()))
    .filter((line) => line.text !== "");
}

/** An irace project never travels, so it is read straight from the disk. */
export async function readLines(path: string): Promise<Line[]> {
  return linesOf(path, new TextDecoder().decode(await diskFiles(dirname(path)).read(basename(path))));
}
