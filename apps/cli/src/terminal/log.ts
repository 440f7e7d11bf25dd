import type { LogEvent } from "@sweeplab/library";
import { printable } from "@sweeplab/reporter/escape";
import { tell } from "./tell.ts";

type Event<Kind> = LogEvent & { kind: Kind };

/** Prints both of a trial's streams to standard output, so that one pipe gets its whole log. The rest goes to standard error. */
export class LogDisplay {
  private readonly unfinished = { stdout: "", stderr: "" };
  private lastStep: Event<"step"> | undefined;
  private hasPrinted = false;
  private isDrawn = false;

  constructor(
    private readonly name: string,
    private readonly isFollowing: boolean,
  ) {}

  show(event: LogEvent): void {
    if (this.isDrawn) process.stderr.write("\r\x1b[K");
    if (event.kind === "output") this.print(event.text);
    if (event.kind === "output" || event.kind === "unfinished")
      this.unfinished[event.stream] = event.kind === "output" ? "" : event.text;
    if (event.kind === "step") this.lastStep = event;
    if (event.kind === "step" && this.isFollowing) tell(`[${describeStep(event)}]`);
    if (event.kind === "restart" || event.kind === "end") this.printUnfinished();
    if (event.kind === "restart") tell(`[trial ${this.name} started again, on ${event.worker}]`);
    if (event.kind === "end") tell(`[${this.describeEnd(event)}]`);
    this.drawUnfinished();
  }

  private print(text: string): void {
    this.hasPrinted = true;
    process.stdout.write(printable(text));
  }

  private printUnfinished(): void {
    for (const stream of ["stdout", "stderr"] as const) {
      if (this.unfinished[stream]) this.print(`${this.unfinished[stream]}\n`);
      this.unfinished[stream] = "";
    }
  }

  /** On a terminal, a progress bar moves as it would in the solver's own. */
  private drawUnfinished(): void {
    const line = this.unfinished.stderr || this.unfinished.stdout;
    this.isDrawn = this.isFollowing && process.stderr.isTTY === true && line !== "";
    if (this.isDrawn) process.stderr.write(printable(line).slice(0, process.stderr.columns - 1));
  }

  private describeEnd({ state, trial, status, worker, isWanted }: Event<"end">): string {
    if (state === "missing") {
      return `trial ${this.name} ${isWanted ? "is waiting for a worker" : "has no result, and its sweep is not running"}`;
    }
    return [
      state === "running" ? `trial ${this.name} is running on ${worker}` : `trial ${trial}: ${status}, on ${worker}`,
      !this.isFollowing && this.lastStep && describeStep(this.lastStep),
      !this.hasPrinted && "no output",
    ]
      .filter(Boolean)
      .join("; ");
  }
}

function describeStep({ step, metrics }: Event<"step">): string {
  const values = Object.entries(metrics).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return `step ${step}: ${values.join(" ")}`;
}
