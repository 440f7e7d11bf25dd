import { basename, dirname } from "node:path";
import { diskFiles, InputError } from "@sweeplab/core";

/** A line of one of an irace project's files, without its comment. */
export class Line {
  constructor(
    readonly file: string,
    readonly number: number,
    readonly text: string,
  ) {}

  locate(message: string): string {
    return `${this.file}:${this.number}: ${message}`;
  }

  error(message: string): InputError {
    return new InputError(this.locate(message));
  }

  /** Runs `work`, so that its input errors point to this line, and to the last name in their path. */
  within<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const name = error.path?.at(-1);
      throw this.error(
        typeof name === "string" && !error.message.startsWith(`${name} `) ? `${name}: ${error.message}` : error.message,
      );
    }
  }
}

const QUOTED_OR_COMMENT = /("(?:\\.|[^"\\])*"|"[^"]*"|'[^']*')|#.*/g;

/** The lines that say something. */
function linesOf(file: string, text: string): Line[] {
  return text
    .split(/\r\n?|\n/)
    .map((line, index) => new Line(file, index + 1, line.replace(QUOTED_OR_COMMENT, "$1").trim()))
    .filter((line) => line.text !== "");
}

/** An irace project never travels, so it is read straight from the disk. */
export async function readLines(path: string): Promise<Line[]> {
  const lines = linesOf(path, new TextDecoder().decode(await diskFiles(dirname(path)).read(basename(path))));
  // Comments may be in any encoding.
  const garbled = lines.find(({ text }) => text.includes("\0") || text.includes("\uFFFD"));
  if (garbled) throw garbled.error("this is not UTF-8 text; save the file as UTF-8");
  return lines;
}
