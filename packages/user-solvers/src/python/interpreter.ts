import type { Socket } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { spellNumerals } from "@sweeplab/core";
import { STANDARD_ERROR, STANDARD_OUTPUT } from "@sweeplab/processes";
import { LongLivedProcess } from "../commands/long-lived-process.ts";
import type { WorkingFolder } from "../working-folder.ts";
import { type Circumstances, explainExit, explainRaised } from "./failure.ts";
import { type FromPython, type PythonStart, parseMessage, type Request } from "./protocol.ts";

/** The build puts it beside our code. */
const RUNNER = fileURLToPath(new URL("./runner.py", import.meta.url));

const CRASH_REPORT_BYTES = 64_000;

/** CUDA fails every later call of a process in which a kernel has failed. */
const SPOILS_PROCESS = /CUDA error|CUDA_ERROR|cudaError/;

/** Serves what Python sends during a trial. Whatever it gives, other than undefined, is sent back. */
export type Listener = (message: Exclude<FromPython, ["answer" | "failure", unknown]>) => unknown;

interface Call {
  resolve(answer: unknown): void;
  reject(error: unknown): void;
  listener?: Listener;
}

/** A Python process that has imported a user's function, and calls it for one trial after another. */
export class Interpreter {
  /** Rejects if the import fails. */
  readonly imported: Promise<unknown>;
  private readonly subprocess: LongLivedProcess;
  private readonly socket: Socket | undefined;
  private readonly circumstances: Circumstances;
  private call: Call | undefined;
  private partialLine = "";

  constructor(program: string, start: PythonStart, { path: folder, isInPlace }: WorkingFolder) {
    this.circumstances = { start, folder, isInPlace, isImporting: true };
    const placed = { ...start, file: join(folder, start.file), roots: start.roots.map((root) => join(folder, root)) };
    // Like a module, it prints straight to this process's files: so a trial's output is there when its answer is.
    this.subprocess = new LongLivedProcess([program, "-u", RUNNER, JSON.stringify(placed)], {
      cwd: folder,
      stdio: ["ignore", STANDARD_OUTPUT.descriptor, STANDARD_ERROR.descriptor, "pipe"],
    });
    // There are no streams when the system has run out of descriptors.
    this.socket = this.subprocess.child.stdio?.[3] as Socket | undefined;
    // An error means that Python has ended, which `ended` reports.
    this.socket?.on("error", () => {});
    this.socket?.setEncoding("utf8").on("data", (text: string) => this.receive(text));
    // Its last steps may still be on their way when it ends.
    const closed = this.socket && new Promise((resolve) => this.socket?.on("close", resolve));
    Promise.all([this.subprocess.ended, closed]).then(([error]) => this.call?.reject(this.explainEnd(error)));
    this.imported = this.nextAnswer().then(() => {
      this.circumstances.isImporting = false;
    });
  }

  get hasEnded(): boolean {
    return this.subprocess.hasEnded;
  }

  /** Gives what the function returns. */
  run(request: Request, listener: Listener): Promise<unknown> {
    this.send(request);
    return this.nextAnswer(listener);
  }

  close(): void {
    this.socket?.destroy();
    this.subprocess.kill();
  }

  private nextAnswer(listener?: Listener): Promise<unknown> {
    return this.subprocess.busyWith(
      new Promise((resolve, reject) => {
        this.call = { resolve, reject, listener };
      }),
    );
  }

  private send(message: unknown): void {
    this.socket?.write(`${spellNumerals(JSON.stringify(message))}\n`);
  }

  private receive(text: string): void {
    const lines = text.split("\n");
    lines[0] = this.partialLine + lines[0];
    this.partialLine = lines.pop()!;
    try {
      for (const line of lines) this.handle(parseMessage(line));
    } catch (error) {
      // The function is still running, and would give this trial's answer to the next.
      this.close();
      this.call?.reject(error);
    }
  }

  private handle(message: FromPython): void {
    if (message[0] === "answer") {
      this.call?.resolve(message[1]);
      this.call = undefined;
    } else if (message[0] === "failure") {
      if (this.circumstances.isImporting || SPOILS_PROCESS.test(message[1].message)) this.close();
      this.call?.reject(explainRaised(message[1], this.circumstances));
    } else {
      const reply = this.call?.listener?.(message);
      if (reply !== undefined) this.send(reply);
    }
  }

  private explainEnd(error: Error): Error {
    const { pid, exitCode, signalCode } = this.subprocess.child;
    if (pid === undefined) return error;
    return explainExit(signalCode ?? exitCode!, STANDARD_ERROR.tail(CRASH_REPORT_BYTES), this.circumstances);
  }
}
