import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { quote } from "@sweeplab/core";
import { OUTPUT_LIMIT, STANDARD_OUTPUT } from "@sweeplab/processes";
import { parseAnswer } from "./answer.ts";
import { CommandProcess } from "./process.ts";

/** How long its pipe may stay open after it has ended, held by a descendant that could not be found. */
const LAST_WORDS_MS = 500;

type Reply = Record<string, unknown>;

/** A command that stays alive across trials, reading a line of JSON for each and answering with one. */
export class PersistentCommand {
  hasEnded = false;
  private readonly process: CommandProcess;
  private waiting: { resolve(reply: Reply | number): void; reject(error: unknown): void } | undefined;
  private partialLine = "";

  constructor(words: readonly string[], folder: string) {
    this.process = new CommandProcess(words, folder, { piped: true });
    const { stdin, stdout } = this.process.child;
    // A failure to write means that it has ended, which is reported below.
    stdin?.on("error", () => {});
    stdout?.setEncoding("utf8").on("data", (text: string) => this.receive(text));
    const closed = new Promise((resolve) => stdout?.on("close", resolve));
    this.process.ended
      .then(() => Promise.reject(new Error("the command ended without answering; it must read lines until input ends")))
      .catch(async (error: unknown) => {
        this.hasEnded = true;
        await Promise.race([closed, sleep(LAST_WORDS_MS, undefined, { ref: false })]);
        this.receive("\n");
        this.waiting?.reject(error);
      });
  }

  /** The `id` that comes back shows that a stray line has not shifted the answers by one trial. */
  async ask(request: { id: number }): Promise<Reply> {
    const reply = await new Promise<Reply | number>((resolve, reject) => {
      this.waiting = { resolve, reject };
      this.process.child.stdin?.write(`${JSON.stringify(request)}\n`);
    });
    const { id, ...answer } = typeof reply === "number" ? { id: undefined } : reply;
    if (id === request.id) return answer;
    this.close();
    const advice = `answer like {"id": ${request.id}, "value": 1.5}, and print other data to standard error`;
    throw new Error(`the command answered ${quote(reply)}, without the id of its request; ${advice}`);
  }

  close(): void {
    this.hasEnded = true;
    this.process.child.stdout?.destroy();
    this.process.kill();
  }

  private receive(text: string): void {
    const lines = text.split("\n");
    lines[0] = this.partialLine + lines[0];
    this.partialLine = lines.pop()!;
    if (this.partialLine.length > OUTPUT_LIMIT.bytes) {
      lines.push(this.partialLine);
      this.partialLine = "";
    }
    const printed = lines.filter((line) => line !== "" && !this.answersWith(line));
    if (printed.length > 0) writeSync(STANDARD_OUTPUT.descriptor, `${printed.join("\n")}\n`);
  }

  private answersWith(line: string): boolean {
    const reply = this.waiting && parseAnswer(line.trim());
    if (reply === undefined) return false;
    this.waiting?.resolve(reply);
    this.waiting = undefined;
    return true;
  }
}
