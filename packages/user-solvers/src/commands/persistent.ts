import { setTimeout as sleep } from "node:timers/promises";
import { quote, type RunningTrial, spellNumerals } from "@sweeplab/core";
import { STANDARD_OUTPUT } from "@sweeplab/processes";
import { objectAtEnd, parseNumber } from "./answer.ts";
import { LineSplitter, type Piece, visibleText } from "./lines.ts";
import { LongLivedProcess } from "./long-lived-process.ts";
import { commandOutput } from "./output.ts";
import { locateProgram } from "./programs.ts";
import { StepRelay, stepIn } from "./step-relay.ts";

/** How long its pipe may stay open after it has ended, held by a descendant that could not be found. */
const LAST_OUTPUT_MS = 500;

type Reply = Record<string, unknown>;

export interface Request {
  id: number;
}

interface Asking {
  request: Request;
  /** For an entry with `steps`. */
  relay: StepRelay | undefined;
  resolve(reply: Reply | number): void;
  reject(error: Error): void;
}

/** A command that stays alive across trials, reading a line of JSON for each and answering with one. */
export class PersistentCommand {
  private readonly output = commandOutput();
  private readonly lines = new LineSplitter();
  private readonly subprocess: LongLivedProcess;
  private asking: Asking | undefined;
  private lastId: number | undefined;
  private isInProgressBar = false;

  constructor([program = "", ...rest]: readonly string[], cwd: string) {
    this.subprocess = new LongLivedProcess([locateProgram(program), ...rest], {
      cwd,
      stdio: ["pipe", "pipe", this.output.stderr],
    });
    const { stdout } = this.subprocess.child;
    stdout?.on("data", (chunk: Buffer) => this.receive(this.lines.push(chunk)));
    const closed = new Promise((resolve) => stdout?.on("close", resolve));
    this.subprocess.ended.then(async (error) => {
      await Promise.race([closed, sleep(LAST_OUTPUT_MS)]);
      this.receive([this.lines.end()]);
      error.message += " without answering";
      this.asking?.reject(error);
    });
  }

  get hasEnded(): boolean {
    return this.subprocess.hasEnded;
  }

  /** The `id` that comes back shows that a stray line has not shifted the answers by one trial. */
  async ask(asked: Request, running: RunningTrial | undefined): Promise<Reply> {
    const request = asked.id === this.lastId ? { ...asked, id: asked.id + 1 } : asked;
    const { child, tree } = this.subprocess;
    const relay = running?.steps && tree ? new StepRelay(running, { child, tree }) : undefined;
    const replied = new Promise<Reply | number>((resolve, reject) => {
      this.asking = { request, relay, resolve, reject };
    });
    child.stdin?.write(`${spellNumerals(JSON.stringify(request))}\n`);
    const settled = this.subprocess.busyWith(replied).finally(() => this.output.catchUp());
    const reply = await this.output
      .record(relay ? settled.finally(() => relay.finish()) : settled)
      .catch((error: unknown) => {
        // If its output was lost it is still working, and would give this trial's answer to the next.
        this.close();
        throw error;
      });
    this.lastId = request.id;
    if (relay?.wasSignalled) this.close();
    const { id, ...answer } = typeof reply === "number" ? { id: undefined } : reply;
    if (id === request.id) return answer;
    this.close();
    const advice = `answer like {"id": ${request.id}, "value": 1.5}, and print other data to standard error`;
    const onSteps = "step" in answer ? "; to report steps, add steps: to the entry" : "";
    throw new Error(`the command answered ${quote(reply)}, without the id of its request; ${advice}${onSteps}`);
  }

  close(): void {
    this.subprocess.child.stdout?.destroy();
    this.subprocess.kill();
  }

  private receive(pieces: readonly Piece[]): void {
    let printed = "";
    for (const piece of pieces) {
      const rest = this.withoutAnswer(piece);
      if (rest !== "" || this.isInProgressBar) printed += rest + piece.end;
      this.isInProgressBar = piece.end === "\r";
    }
    if (printed !== "") this.output.keep(STANDARD_OUTPUT, printed);
  }

  /** Acts on a step or an answer, and gives the text to keep as output. */
  private withoutAnswer({ text, end }: Piece): string {
    if (!this.asking) return text;
    const { request, relay, resolve } = this.asking;
    const line = visibleText(text).trim();
    const { before = "", object } = objectAtEnd(line) ?? {};
    const step = object && relay && stepIn(object);
    if (step) {
      if (step.metrics.id === request.id) delete step.metrics.id;
      relay.add(() => [step]);
      return text;
    }
    const isOwnLine = before === "" && end === "\n" && !this.isInProgressBar;
    const reply = object ?? parseNumber(line);
    // A command that logs its answers as well gives each twice.
    if (reply === undefined || (object && this.lastId !== undefined && object.id === this.lastId)) return text;
    if (!isOwnLine && !(object && isAnswerTo(request, object, relay !== undefined))) return text;
    relay?.markOver();
    resolve(reply);
    this.asking = undefined;
    return before;
  }
}

/** For an object after other text on a line: tells an answer from a log line that only repeats the request. */
function isAnswerTo(request: Request, object: Reply, hasSteps: boolean): boolean {
  const keys = Object.keys(object);
  return object.id === request.id && (keys.length === 1 ? hasSteps : keys.some((key) => !(key in request)));
}
