import type { Params } from "@sweeplab/core";
import { type Command, InvalidArgumentError, Option } from "commander";
import { numberFrom, outOption, wholeNumber } from "./options.ts";

const positive = numberFrom((value) => Number.isFinite(value) && value > 0, "a number above 0");
export const counting = wholeNumber(1, Number.MAX_SAFE_INTEGER);

/** `--param a=1 --param b=x`. A value is a number or true or false if it reads as one. */
function addParam(text: string, earlier: Params = {}): Params {
  const [, name, value] = /^\s*([^=]*[^=\s])\s*=\s*(.*\S)\s*$/.exec(text) ?? [];
  if (name === undefined || value === undefined)
    throw new InvalidArgumentError("Give NAME=VALUE, such as lambda=1.05.");
  const isBoolean = value === "true" || value === "false";
  return { ...earlier, [name]: isBoolean ? value === "true" : Number.isFinite(Number(value)) ? Number(value) : value };
}

export const showingSchedule = (command: Command): Command =>
  command
    .addOption(
      new Option("--format <format>", "svg is a Gantt chart (default: by the ending of --out, else text)").choices([
        "text",
        "json",
        "svg",
      ]),
    )
    .addOption(outOption());

export const solving = (command: Command): Command =>
  command
    .requiredOption("--solver <name>", "a built-in solver")
    .option("--param <name=value>", "replace one of its defaults; repeat for more", addParam)
    .option("--objective <metric>", "what to optimise (default: makespan)")
    .option("--seed <n>", "the seed (default: 1)", counting)
    .option("--evaluations <n>", "stop after scoring this many candidates", counting)
    .option("--seconds <s>", "stop after this long", positive)
    .option("--mips <speeds>", "the machines, such as 1000,2000, for a file that brings none", (text) =>
      text.split(",").map(positive),
    )
    .option("--bandwidth <bytes>", "per second, or free, for a file with data sizes", (text) =>
      text === "free" ? text : positive(text),
    )
    .option("--tasks <n>", "the rows of a matrix that has no header", counting)
    .option("--machines <n>", "its columns", counting);
