import { type Command, InvalidArgumentError, Option } from "commander";
import { outOption, wholeNumber } from "./options.ts";

export const names = (text: string): string[] => text.split(",").map((name) => name.trim());

export function numbers(text: string): number[] {
  const values = names(text).map((part) => (part === "" ? Number.NaN : Number(part)));
  if (!values.every(Number.isFinite)) throw new InvalidArgumentError("Give numbers between commas, such as 0.5,100.");
  return values;
}

function margin(text: string): { ratio: number } | { difference: number } {
  const size = Number(text.replace(/%$/, ""));
  if (!(size > 0 && Number.isFinite(size)))
    throw new InvalidArgumentError("Give a percentage such as 1%, or a number above 0.");
  return text.endsWith("%") ? { ratio: size / 100 } : { difference: size };
}

/** The options that `report` and `compare` share. */
export const reporting = (command: Command): Command =>
  command
    .addOption(
      new Option("--format <format>", "how to write it (default: by the ending of --out, else text)").choices([
        "text",
        "html",
        "markdown",
        "latex",
        "json",
      ]),
    )
    .addOption(outOption())
    .option("--figures <folder>", "also write each figure as an SVG file")
    .option("--by <columns>", "also give each group's winner: any of tasks,machines,group,instance", names)
    .option("--metric <name>", "what to compare")
    .option("--maximize", "higher is better, where nothing else says so")
    .option("--minimize", "lower is better, where nothing else says so")
    .addOption(aggregateOption())
    .option("--control <name>", "test the others against this solver or configuration only")
    .option("--margin <margin>", "also test for equivalence within this margin, such as 1%", margin)
    .addOption(
      new Option("--scale <scale>", "default: ratio, unless the metric reaches zero").choices(["ratio", "difference"]),
    )
    .option("--top <n>", "rows of the ranking, besides each solver's best (default: 20)", wholeNumber(1, 10_000));

const moreNames = (text: string, earlier: string[] = []): string[] => [...earlier, ...names(text)];

/** The options that tell `compare` how to read its file. */
export const namingColumns = (command: Command): Command =>
  command
    .option("--solver <columns>", "the columns that name a solver, by heading or number", moreNames)
    .option("--instance <columns>", "the columns that name an instance", moreNames)
    .option("--seed <columns>", "the columns that name a run", moreNames)
    .option(
      "--columns <columns>",
      "the columns of results, if a row has several; --metric names a single one",
      moreNames,
    )
    .option("--ignore <columns>", "columns to leave out", moreNames)
    .option(
      "--where <column=value>",
      "keep only these rows, or drop them with !=; may be repeated",
      (text: string, earlier: string[] = []) => [...earlier, text],
    );

export function aggregateOption(): Option {
  const description = "how instances combine (default: as the sweep file says)";
  return new Option("--aggregate <how>", description).choices(["rank", "mean", "geomean"]);
}
