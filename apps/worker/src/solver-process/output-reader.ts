import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import { bounded, type Passage } from "@sweeplab/core";
import type { OutputFile } from "@sweeplab/processes";

const BLOCK_BYTES = 1 << 20;

/** Less than the start that a log keeps, so that the first line always fits. */
const MAX_LINE_CHARACTERS = 50_000;
const LINE_CUT = " [part of a long line left out] ";

// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds them, other than tabs and newlines
const CONTROL_CHARACTERS = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;

/** An inner progress bar prints a newline, itself, and then this code, which takes the cursor up again. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes start with an escape
const ENDS_ONE_LINE_UP = /\x1b\[\d*A\r?$/;

/** Turns a growing output file into a bounded log, with each line as a terminal would leave it. */
export class OutputReader {
  passages: Passage[] = [];
  private readonly decoder = new StringDecoder();
  private offset = 0;
  private lines = 0;
  /** What follows the last newline, with its codes. */
  private rest = "";

  constructor(private readonly file: OutputFile) {}

  /** The line that is still being printed, such as a progress bar. */
  get unfinished(): string {
    return plain(this.rest);
  }

  /** Reads what has been added, but no more than about `maxBytes`. */
  catchUp(maxBytes = Infinity): void {
    const end = Math.min(this.file.size, this.offset + maxBytes);
    while (this.offset < end) {
      const block = this.file.read(this.offset, Math.min(BLOCK_BYTES, end - this.offset));
      if (block.length === 0) return;
      this.offset += block.length;
      const lines = (this.rest + this.decoder.write(block)).split("\n");
      this.rest = shortened(lastDrawn(lines.pop()!));
      this.add(lines.filter((line) => !ENDS_ONE_LINE_UP.test(line)).map((line) => plain(shortened(lastDrawn(line)))));
    }
  }

  /** The whole log, once nothing more is printed. */
  finish(): Passage[] {
    this.catchUp();
    if (this.rest && this.unfinished) this.add([this.unfinished]);
    this.rest = "";
    return this.passages;
  }

  private add(lines: string[]): void {
    if (lines.length === 0) return;
    const from = this.lines;
    this.lines += lines.length;
    this.passages = bounded([...this.passages, { from, to: this.lines, text: `${lines.join("\n")}\n` }]);
  }
}

/** A carriage return starts a line afresh, unless nothing follows it. */
function lastDrawn(line: string): string {
  let end = line.length;
  while (line[end - 1] === "\r") end--;
  return line.slice(line.lastIndexOf("\r", end - 1) + 1, end + 1);
}

function shortened(line: string): string {
  const half = MAX_LINE_CHARACTERS / 2;
  return line.length <= MAX_LINE_CHARACTERS
    ? line
    : line.slice(0, half) + LINE_CUT + line.slice(LINE_CUT.length - half);
}

/** Without codes, which would act on the terminal of whoever reads the log. */
function plain(line: string): string {
  return line.search(CONTROL_CHARACTERS) < 0 ? line : stripVTControlCharacters(line).replace(CONTROL_CHARACTERS, "");
}
