import { setTimeout as sleep } from "node:timers/promises";
import { quote, spellNumerals } from "@sweeplab/core";
import { OUTPUT_LIMIT, STANDARD_OUTPUT } from "@sweeplab/processes";
import { parseAnswer } from "./answer.ts";
import { Companion } from "./companion.ts";
import { commandOutput } from "./output.ts";
import { locateProgram } from "./programs.ts";

/** How long its pipe may stay open after it has ended, held by a descendant that could not be found. */
const LAST_OUTPUT_MS = 500;

type Reply = Record<string, unknown>;

/** A command that stays alive across trials, reading a line of JSON for each and answering with one. */
export class PersistentCommand {
  private readonly output = commandOutput();
  private readonly companion: Companion;
  private waiting: { resolve(reply: Reply | number): void; reject(error: Error): void } | undefined;
  private partialLine = "";

  constructor([program = "", ...rest]: readonly string[], cwd: string) {
    this.companion = new Companion([locateProgram(program), ...rest], {
      cwd,
      stdio: ["pipe", "pipe", this.output.stderr],
    });
    const { stdout } = this.companion.child;
    stdout?.setEncoding("utf8").on("data", (text: string) => this.receive(text));
    const closed = new Promise((resolve) => stdout?.on("close", resolve));
    this.companion.ended.then(async (error) => {
      await Promise.race([closed, sleep(LAST_OUTPUT_MS)]);
      this.receive("\n");
      error.message += " without answering";
      this.waiting?.reject(error);
    });
  }

  get hasEnded(): boolean {
    return this.companion.hasEnded;
  }

  /** The `id` that comes back shows that a stray line has not shifted the answers by one trial. */
  async ask(request: { id: number }): Promise<Reply> {
    const replied = new Promise<Reply | number>((resolve, reject) => {
      this.waiting = { resolve, reject };
    });
    this.companion.child.stdin?.write(`${spellNumerals(JSON.stringify(request))}\n`);
    const reply = await this.output
      .record(this.companion.busyWith(replied).finally(() => this.output.catchUp()))
      .catch((error: unknown) => {
        // If its output was lost it is still working, and would give this trial's answer to the next.
        this.close();
        throw error;
      });
    const { id, ...answer } = typeof reply === "number" ? { id: undefined } : reply;
    if (id === request.id) return answer;
    this.close();
    const advice = `answer like {"id": ${request.id}, "value": 1.5}, and print other data to standard error`;
    throw new Error(`the command answered ${quote(reply)}, without the id of its request; ${advice}`);
  }

  close(): void {
    this.companion.child.stdout?.destroy();
    this.companion.kill();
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
    if (printed.length > 0) this.output.keep(STANDARD_OUTPUT, `${printed.join("\n")}\n`);
  }

  private answersWith(line: string): boolean {
    const reply = this.waiting && parseAnswer(line.trim());
    if (reply === undefined) return false;
    this.waiting?.resolve(reply);
    this.waiting = undefined;
    return true;
  }
}
