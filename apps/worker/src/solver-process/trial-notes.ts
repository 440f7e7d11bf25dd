// A file in which a solver process notes which trial it is running, and that trial's steps. Its worker can read it,
// like the output files, while a solver blocks the process and after it has died. A message for each trial would be
// slower.
import { writeSync } from "node:fs";
import type { Step } from "@sweeplab/core";
import { OutputFile } from "@sweeplab/processes";

/** In a solver process, after the pipe for the reason why it ends. */
const NOTES_DESCRIPTOR = 5;

/** The file starts with a `Heading` as two doubles. A line of JSON for each step follows. */
const HEADING_BYTES = 16;

export interface Heading {
  /** When the trial began, by `hostTime`. That also tells it from the trial's other executions. */
  execution: number;
  /** Its place in the batch. */
  trial: number;
}

/** Milliseconds on a clock that all of a host's processes share, and that is never set. */
export const hostTime = (): number => Number(process.hrtime.bigint()) / 1e6;

/** The solver process's end. */
class NoteWriter {
  private readonly file = new OutputFile(NOTES_DESCRIPTOR);
  private readonly heading = new Float64Array(2);
  private length = HEADING_BYTES;

  /**
   * Call it after the output files have been cleared, so that nothing in them is taken for this trial's. Gives its
   * `execution`.
   */
  begin(trial: number): number {
    if (this.length > HEADING_BYTES) this.file.truncate(HEADING_BYTES);
    this.length = HEADING_BYTES;
    this.heading[0] = hostTime();
    this.heading[1] = trial;
    this.write(this.heading, 0);
    return this.heading[0];
  }

  addStep(step: Step): void {
    // Built-in solvers begin no notes.
    if (this.heading[0] === 0) return;
    const line = Buffer.from(`${JSON.stringify(step)}\n`);
    if (this.write(line, this.length)) this.length += line.length;
  }

  /** A full disk only hides a running trial. Its result has its steps, and lost output is noticed elsewhere. */
  private write(content: NodeJS.ArrayBufferView, position: number): boolean {
    try {
      return writeSync(NOTES_DESCRIPTOR, content, 0, content.byteLength, position) === content.byteLength;
    } catch {
      return false;
    }
  }
}

export const TRIAL_NOTES = new NoteWriter();

export function readHeading(file: OutputFile): Heading | undefined {
  const bytes = file.read(0, HEADING_BYTES);
  if (bytes.length < HEADING_BYTES) return undefined;
  const [execution, trial] = new Float64Array(Uint8Array.from(bytes).buffer);
  return { execution: execution!, trial: trial! };
}

/** The whole lines after the first `offset` bytes of steps, unparsed. */
export function readStepLines(file: OutputFile, offset: number): Buffer {
  const start = HEADING_BYTES + offset;
  const bytes = file.read(start, Math.max(0, file.size - start));
  return bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
}

export function parseSteps(lines: Buffer): Step[] {
  return lines
    .toString()
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line) as Step);
}
