import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import { OUTPUT_LIMIT } from "@sweeplab/processes";

/** Text without colours, cursor movements and the backspaces of progress bars. */
export const visibleText = (text: string): string =>
  (text.includes("\x1b") ? stripVTControlCharacters(text) : text).replaceAll("\b", "");

/** `text` is a whole line, or as much of one as a progress bar drew before it went back to the line's start. */
export interface Piece {
  text: string;
  /** What ends it: "\r" for a progress bar, and otherwise "\n". */
  end: "\r" | "\n";
}

/** Cuts a stream into pieces as it arrives. */
export class LineSplitter {
  private readonly decoder = new StringDecoder();
  private rest = "";
  private held = "";

  push(chunk: Buffer): Piece[] {
    // A last carriage return waits for the next chunk, since it may be the first half of a Windows line end.
    const text = this.held + this.decoder.write(chunk);
    this.held = text.endsWith("\r") ? "\r" : "";
    const parts = (this.held ? text.slice(0, -1) : text).split(/(\r?\n|\r)/);
    parts[0] = this.rest + parts[0];
    this.rest = parts.pop()!;
    const pieces: Piece[] = [];
    for (let at = 0; at < parts.length; at += 2) {
      pieces.push({ text: parts[at]!, end: parts[at + 1] === "\r" ? "\r" : "\n" });
    }
    return this.rest.length > OUTPUT_LIMIT.bytes ? [...pieces, this.end()] : pieces;
  }

  /** The unfinished line, at the end of the stream. */
  end(): Piece {
    const text = this.rest;
    this.rest = "";
    return { text, end: "\n" };
  }
}
