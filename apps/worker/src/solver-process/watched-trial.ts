import type { Attempt, Log, Step } from "@sweeplab/core";
import type { OutputFile } from "@sweeplab/processes";
import { OutputReader } from "./output-reader.ts";
import { hostTime, parseSteps, readHeading, readStepLines } from "./trial-notes.ts";

/** Of each stream. Reading holds up the worker's heartbeat, so it catches up with a flood of output over several. */
const BYTES_PER_LOOK = 8_000_000;

export type TrialFiles = Record<"stdout" | "stderr" | "notes", OutputFile>;

/** The trial that a solver process is running, as its worker reads it from that process's files. */
export class WatchedTrial {
  readonly stdout: OutputReader;
  readonly stderr: OutputReader;
  /** A step that was reported twice may be listed twice. */
  readonly reports: Step[] = [];
  private stepBytes = 0;

  private constructor(
    private readonly files: TrialFiles,
    readonly execution: number,
    /** Its place in the batch. */
    readonly index: number,
  ) {
    this.stdout = new OutputReader(files.stdout);
    this.stderr = new OutputReader(files.stderr);
  }

  /** The trial in the files, if it began within these `hostTime`s. It carries on from `known`, if that is the same. */
  static read(files: TrialFiles, known: WatchedTrial | undefined, from: number, to: number): WatchedTrial | undefined {
    const heading = readHeading(files.notes);
    if (!heading || heading.execution < from || heading.execution > to) return undefined;
    const { execution, trial } = heading;
    const watched = known?.execution === execution ? known : new WatchedTrial(files, execution, trial);
    return watched.catchUp() ? watched : undefined;
  }

  get seconds(): number {
    return (hostTime() - this.execution) / 1000;
  }

  /** What is left of a trial whose process has died. */
  remains(): Pick<Attempt, "log" | "steps"> {
    const steps = withoutRepeats(this.reports);
    return { log: logOf(this.execution, this.stdout, this.stderr), steps: steps.length > 0 ? steps : undefined };
  }

  /** False when the next trial has begun meanwhile, so that what was read may be that one's. */
  private catchUp(): boolean {
    const { notes } = this.files;
    this.stdout.catchUp(BYTES_PER_LOOK);
    this.stderr.catchUp(BYTES_PER_LOOK);
    const lines = readStepLines(notes, this.stepBytes);
    if (readHeading(notes)?.execution !== this.execution) return false;
    this.stepBytes += lines.length;
    for (const step of parseSteps(lines)) this.reports.push(step);
    return true;
  }
}

/** Of two reports of one step, the later holds all of both. */
const withoutRepeats = (reports: Step[]): Step[] => reports.filter(([step], index) => reports[index + 1]?.[0] !== step);

/** Undefined for a trial that printed nothing. */
export function logOf(execution: number, stdout: OutputReader, stderr: OutputReader): Log | undefined {
  const log = { execution, stdout: stdout.finish(), stderr: stderr.finish() };
  return log.stdout.length + log.stderr.length > 0 ? log : undefined;
}
