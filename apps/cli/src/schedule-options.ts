import type { Params } from "@sweeplab/core";
import { type Command, InvalidArgumentError, Option } from "commander";
import { numberFrom, outOption, wholeNumber } from "./options.ts";

const positive = numberFrom((value) => Number.isFinite(value) && value > 0, "a number above 0");
export const positiveInteger = wholeNumber(1, Number.MAX_SAFE_INTEGER);

/** `--param a=1 --param b=x`. A value is a number or true or false if it reads as one. */
function addParam(text: string, earlier: Params = {}): Params {
  const [, name, value] = /^\s*([^=]*[^=\s])\s*=\s*(.*\S)\s*$/.exec(text) ?? [];
  if (name === undefined || value === undefined)
    throw new InvalidArgumentError("Give NAME=VALUE, such as lambda=1.05.");
  const isBoolean = value === "true" || value === "false";
  return { ...earlier, [name]: isBoolean ? value === "true" : Number.isFinite(Number(value)) ? Number(value) : value };
}

export const withScheduleOptions = (command: Command): Command =>
  command
    .addOption(
      new Option(
        "--format <format>",
        "the output format; svg is a Gantt chart (default: from the extension of --out, else text)",
      ).choices(["text", "json", "svg"]),
    )
    .addOption(outOption());

export const withSolveOptions = (command: Command): Command =>
  command
    .requiredOption("--solver <name>", "a built-in solver")
    .option("--param <name=value>", "set one of the solver's parameters; may be repeated", addParam)
    .option("--objective <metric>", "what to optimise (default: makespan)")
    .option("--seed <n>", "the seed (default: 1)", positiveInteger)
    .option("--evaluations <n>", "stop after scoring this many candidates", positiveInteger)
    .option("--seconds <s>", "stop after this long", positive)
    .option("--mips <speeds>", "the machines' speeds, such as 1000,2000, for a file without machines", (text) =>
      text.split(",").map(positive),
    )
    .option("--bandwidth <bytes>", "bytes per second, or free, for a file with data sizes", (text) =>
      text === "free" ? text : positive(text),
    )
    .option("--tasks <n>", "the number of rows, for a matrix without a header", positiveInteger)
    .option("--machines <n>", "the number of columns, for a matrix without a header", positiveInteger);
