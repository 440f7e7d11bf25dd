import type { Objective } from "@sweeplab/core";
import { STANDARD_ERROR, STANDARD_OUTPUT } from "@sweeplab/processes";
import { expect, test } from "vitest";
import { answerOn } from "./answer.ts";
import { checkPatterns, compilePattern } from "./pattern.ts";
import { JsonReader, PatternReader, type Reader } from "./readers.ts";

/** Feeds it a byte at a time, since a pipe may cut its text anywhere. */
function stepsIn(reader: Reader, output: string, errors = ""): unknown[] {
  const streams = [[STANDARD_OUTPUT, output] as const, [STANDARD_ERROR, errors] as const];
  const steps = streams.flatMap(([file, text]) =>
    [...Buffer.from(text)].flatMap((byte) => reader.read(file, Buffer.of(byte))),
  );
  return [...steps, ...reader.end()].map(({ step, metrics }) => [step, metrics]);
}

function read(written: string[], output: string, { errors = "", last = 0 } = {}) {
  const patterns = written.map((pattern) => compilePattern(pattern, "loss"));
  const reader = new PatternReader({
    patterns,
    written,
    wanted: ["loss"],
    steps: last ? { first: 1, last } : undefined,
  });
  return { steps: stepsIn(reader, output, errors), answer: reader.answer(false) };
}

test.each([
  ["loss={loss}", "loss=3\nloss=7.9e-2, val_loss=5 val/loss=6\ndone\n", 0.079],
  ["loss: {loss}", "█ \x1b[32mloss\x1b[0m:   \x1b[1m.5\x1b[0m\r\n", 0.5],
  ["loss={loss}", "\r1/2 loss=2\r2/2 loss=-1.", -1],
  ["[val] loss ({loss})", "[val] loss (1.5)", 1.5],
  ["valid.*loss {loss}", "valid: acc 9 loss 2\ntrain: loss 1\n", 2],
  ["{loss},", "12,5", 12],
  ["loss={loss}", "loss=1\nloss=nan\n", Number.NaN],
  [String.raw`loss=(\S+)`, "loss=4", 4],
  [String.raw`(?P<loss>\d+) points`, "x 42 points", 42],
])("%s reads %j", (pattern, output, loss) => {
  expect(read([pattern], output).answer).toEqual({ loss });
});

test("standard error counts where standard output has no match", () => {
  const { answer } = read(["loss={loss}", "acc={acc}"], "loss=1", { errors: "loss=2 acc=3" });
  expect(answer).toEqual({ loss: 1, acc: 3 });
});

test.each([
  ["loss=999\nloss=1,024.5", 'found "1,024.5" for loss'],
  ["loss: 1", 'printed no loss that "loss={loss}" matches'],
])("%j is no answer", (output, message) => {
  expect(() => read(["loss={loss}"], output)).toThrow(message);
});

test.each([
  ["loss=", "put a metric's name where"],
  ["loss=(", "Unterminated group"],
  [String.raw`loss=\s{loss}`, "only .* is special"],
  ["acc={acc}", "add objective: { minimize: acc } or { maximize: acc }"],
])("the pattern %s is refused", (pattern, message) => {
  const objective: Objective = { direction: "minimize", weights: { loss: 1 } };
  expect(() => checkPatterns([pattern], objective)).toThrow(message);
});

const TWO_STEPS = [
  [1, { loss: 5 }],
  [2, { loss: 4 }],
];

test.each([
  [["loss={loss}"], "\rloss=9\rloss=5\nloss=4\nbest loss=4\n"],
  [["Epoch {step}/", "loss={loss}"], "loss=9\nEpoch 1/2\nloss=5\nEpoch 2/2\nloss=4\n"],
  [["{step}/2.*loss={loss}"], "\r1/2 loss=9\r1/2 loss=5\r2/2 loss=4"],
])("%j finds the steps in %j, on either stream or both", (patterns, text) => {
  expect(read(patterns, text, { last: 2 }).steps).toEqual(TWO_STEPS);
  expect(read(patterns, "", { errors: text, last: 2 }).steps).toEqual(TWO_STEPS);
  expect(read(patterns, text, { errors: text, last: 2 }).steps).toEqual(TWO_STEPS);
});

test("steps in JSON may follow a progress bar", () => {
  const output = '{"a": 1}\n\r50%{"step": 1, "loss": 5}\r\nworking... {"step": 2, "loss": 4}';
  expect(stepsIn(new JsonReader(undefined), output)).toEqual(TWO_STEPS);
});

test.each([
  ['99% {a} {"loss": {"b": "}"}}', { loss: { b: "}" } }],
  ['{"broken": {"loss": 1}', undefined],
  ["epoch 10", undefined],
])("the answer on %s", (line, answer) => {
  expect(answerOn(line)).toEqual(answer);
});
