// The two ways of reading steps and an answer from what a command prints: as JSON, or with patterns.
import { quote } from "@sweeplab/core";
import { type OutputFile, STANDARD_OUTPUT } from "@sweeplab/processes";
import { answerOn, lastLineOf, noAnswerOn, objectAtEnd } from "./answer.ts";
import { LineSplitter, type Piece, visibleText } from "./lines.ts";
import { numberFound, type Pattern } from "./pattern.ts";
import { type PrintedStep, stepIn } from "./step-relay.ts";

/** Reads one run of a command. */
export interface Reader {
  /** The steps that more output completes. Only a trial that has steps needs to call it. */
  read(file: OutputFile, chunk: Buffer): PrintedStep[];
  /** The steps on unfinished lines, once the command has ended. */
  end(): PrintedStep[];
  /** With `isOptional` there need be none, as when the last step is the answer. */
  answer(isOptional: boolean): unknown;
}

export class JsonReader implements Reader {
  private readonly lines = new LineSplitter();

  /** `metric` is for advice on patterns. */
  constructor(private readonly metric: string | undefined) {}

  read(file: OutputFile, chunk: Buffer): PrintedStep[] {
    return file === STANDARD_OUTPUT ? this.lines.push(chunk).flatMap(stepOn) : [];
  }

  end(): PrintedStep[] {
    return stepOn(this.lines.end());
  }

  answer(isOptional: boolean): unknown {
    const line = lastLineOf(STANDARD_OUTPUT);
    const answer = answerOn(line);
    if (isOptional) return typeof answer === "object" && stepIn(answer) ? undefined : answer;
    if (answer === undefined) throw noAnswerOn(line, this.metric);
    return answer;
  }
}

function stepOn({ text }: Piece): PrintedStep[] {
  const object = objectAtEnd(visibleText(text).trimEnd())?.object;
  const step = object && stepIn(object);
  return step ? [step] : [];
}

export interface PatternSetting {
  patterns: readonly Pattern[];
  /** As the entry writes them. */
  written: readonly string[];
  /** The objective's metrics. */
  wanted: readonly string[];
  /** For an entry with `steps`. */
  steps?: { first: number; last: number };
}

/** The two streams arrive in no fixed order, so each is read by itself. */
export class PatternReader implements Reader {
  private readonly output: StreamMatches;
  private readonly errors: StreamMatches;
  /** The stream that gives the steps: the first to show the objective. */
  private leading: StreamMatches | undefined;

  constructor(private readonly setting: PatternSetting) {
    this.output = new StreamMatches(setting);
    this.errors = new StreamMatches(setting);
  }

  read(file: OutputFile, chunk: Buffer): PrintedStep[] {
    const stream = file === STANDARD_OUTPUT ? this.output : this.errors;
    return this.stepsOf(stream, stream.lines.push(chunk));
  }

  end(): PrintedStep[] {
    return [this.output, this.errors].flatMap((stream) => this.stepsOf(stream, [stream.lines.end()]));
  }

  answer(isOptional: boolean): unknown {
    const last = new Map([...this.errors.last, ...this.output.last]);
    const missing = this.setting.wanted.find((name) => !last.has(name));
    if (missing === undefined) return numbersOf(last);
    if (isOptional) return undefined;
    const patterns = this.setting.written.map(quote).join(" or ");
    throw new Error(`the command printed no ${missing} that ${patterns} matches; compare the pattern with its output`);
  }

  private stepsOf(stream: StreamMatches, pieces: readonly Piece[]): PrintedStep[] {
    for (const piece of pieces) stream.add(piece);
    if (this.setting.wanted.some((name) => stream.last.has(name))) this.leading ??= stream;
    return stream === this.leading ? stream.steps.splice(0) : [];
  }
}

const numbersOf = (texts: ReadonlyMap<string, string>): Record<string, number> =>
  Object.fromEntries(Array.from(texts, ([name, text]) => [name, numberFound(name, text)]));

class StreamMatches {
  readonly lines = new LineSplitter();
  /** Each metric's last match. */
  readonly last = new Map<string, string>();
  readonly steps: PrintedStep[] = [];
  /** Of the unfinished line. A progress bar draws it many times, and only the last drawing of a step counts. */
  private readonly onLine = new Map<string, string>();
  /** The metrics that the present step has. */
  private readonly inStep = new Set<string>();
  private readonly isNumbered: boolean;
  private step: number | undefined;

  constructor(private readonly setting: PatternSetting) {
    this.isNumbered = setting.patterns.some(({ names }) => names.includes("step"));
  }

  add({ text, end }: Piece): void {
    const line = visibleText(text);
    for (const match of this.setting.patterns.flatMap((pattern) => pattern.matchesIn(line))) {
      const step = match.find(([name]) => name === "step");
      if (step && this.setting.steps) this.moveTo(numberFound(...step));
      for (const [name, found] of match) {
        if (name === "step" && this.setting.steps) continue;
        this.last.set(name, found);
        this.onLine.set(name, found);
      }
    }
    if (end === "\n") this.finishLine();
  }

  private moveTo(step: number): void {
    if (step !== this.step) this.finishLine();
    this.step = step;
  }

  private finishLine(): void {
    const { steps } = this.setting;
    if (!steps || this.onLine.size === 0) return;
    if (!this.isNumbered) this.count(steps.first);
    // What precedes the first step or follows the last, such as a closing summary, counts only towards the answer.
    const isStep = this.step !== undefined && (this.isNumbered || this.step <= steps.last);
    if (isStep) this.steps.push({ step: this.step!, metrics: numbersOf(this.onLine), waits: false });
    this.onLine.clear();
  }

  /** Where the output has no step numbers, a step begins whenever a metric comes again. */
  private count(firstStep: number): void {
    this.step ??= firstStep;
    if ([...this.onLine.keys()].some((name) => this.inStep.has(name))) {
      this.step++;
      this.inStep.clear();
    }
    for (const name of this.onLine.keys()) this.inStep.add(name);
  }
}
