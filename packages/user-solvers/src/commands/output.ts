import { writeFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { messageOf, ServiceError } from "@sweeplab/core";
import {
  createOutputPipe,
  NO_SPACE_ADVICE,
  type OutputFile,
  STANDARD_ERROR,
  STANDARD_OUTPUT,
} from "@sweeplab/processes";

/** Called with each chunk that a command prints. */
export type OutputListener = (file: OutputFile, chunk: Buffer) => void;

/**
 * Copies what commands print to this solver process's output files. A command that wrote to them itself would lose its
 * last lines to a full disk or a size limit, and nothing would show that afterwards.
 */
class CommandOutput {
  /** The descriptors that commands write to. */
  readonly stdout = createOutputPipe((chunk) => this.receive(STANDARD_OUTPUT, chunk));
  readonly stderr = createOutputPipe((chunk) => this.receive(STANDARD_ERROR, chunk));
  private reject: ((fault: ServiceError) => void) | undefined;
  private listener: OutputListener | undefined;

  /** Keeps what is printed until `work` ends, and no more. Throws a `ServiceError` at once if any of it is lost. */
  async record<T>(work: Promise<T>, listener?: OutputListener): Promise<T> {
    this.listener = listener;
    try {
      return await new Promise<T>((resolve, reject) => {
        this.reject = reject;
        work.then(resolve, reject);
      });
    } finally {
      this.reject = undefined;
      this.listener = undefined;
    }
  }

  /** Resolves when all that has been printed so far is in the files. */
  async catchUp(): Promise<void> {
    // The event loop reads its pipes between one round of immediates and the next.
    await setImmediate();
    await setImmediate();
  }

  keep(file: OutputFile, content: Uint8Array | string): void {
    if (!this.reject) return;
    try {
      writeFileSync(file.descriptor, content);
    } catch (error) {
      this.reject(cannotKeep(error));
    }
  }

  private receive(file: OutputFile, chunk: Buffer): void {
    this.keep(file, chunk);
    this.listener?.(file, chunk);
  }
}

function cannotKeep(error: unknown): ServiceError {
  return new ServiceError(
    `its temporary folder cannot hold a solver's output (${messageOf(error)}); ${NO_SPACE_ADVICE}`,
  );
}

let shared: CommandOutput | undefined;

/** One serves all of a solver process's commands, since it runs one trial at a time. */
export function commandOutput(): CommandOutput {
  try {
    shared ??= new CommandOutput();
    return shared;
  } catch (error) {
    throw cannotKeep(error);
  }
}
