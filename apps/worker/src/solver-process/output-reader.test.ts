import { closeSync, writeSync } from "node:fs";
import { LOG_BOUNDS, textFrom } from "@sweeplab/core";
import { OutputFile } from "@sweeplab/processes";
import { expect, it } from "vitest";
import { OutputReader } from "./output-reader.ts";

/** The log of `printed`, when it is read every `bytes` bytes. */
function logOf(printed: string, bytes = Infinity): string {
  const file = OutputFile.create();
  const reader = new OutputReader(file);
  const content = Buffer.from(printed);
  for (let start = 0; start < content.length; start += bytes) {
    writeSync(file.descriptor, content.subarray(start, start + bytes));
    reader.catchUp();
  }
  const text = textFrom(reader.finish());
  closeSync(file.descriptor);
  return text;
}

it.each([
  ["blank lines and a last line without an end", "\na\n\n\tb", "\na\n\n\tb\n"],
  ["Windows line ends", "a\r\nb\r\r\n", "a\nb\n"],
  ["a bar that is drawn after its return", "\r 1%\r 50%\r100%\ndone\n", "100%\ndone\n"],
  ["a bar that is drawn before its return", "1%\r50%\r", "50%\n"],
  ["an inner bar", "\router\n\r1/2\x1b[A\n\r2/2\x1b[A\ndone\n", "outer\ndone\n"],
  ["colours, bells and wide characters", "\x1b[31mré█\x1b[0m\x07😀\n", "ré█😀\n"],
])("gives the same log of %s, wherever the reads fall", (_, printed, expected) => {
  for (const bytes of [1, 2, 3, Infinity]) expect(logOf(printed, bytes)).toBe(expected);
});

it("spends none of the bound on a progress bar", () => {
  expect(logOf(`start\n${"\r#####     50%".repeat(200_000)}\nend\n`)).toBe("start\n#####     50%\nend\n");
});

it("keeps the start and the end, and counts the lines between", () => {
  const printed = Array.from({ length: 100_000 }, (_, line) => `line ${line}\n`).join("");
  const log = logOf(printed);
  const [, last, missing, next] = /(\d+)\n\[([\d,]+) lines left out\]\nline (\d+)/.exec(log)!;
  expect(Number(next) - Number(last) - 1).toBe(Number(missing!.replace(",", "")));
  expect(log).toMatch(/^line 0\n.*line 99999\n$/s);
  expect(Math.abs(log.length - LOG_BOUNDS.start - LOG_BOUNDS.end)).toBeLessThan(50);
  expect(logOf(printed, 70_001)).toBe(log);
});

it("keeps both ends of a line without an end", () => {
  expect(logOf(`a${"x".repeat(3_000_000)}z`)).toMatch(/^ax{24999} \[part of a long line left out\] x{20000,25000}z\n$/);
});
