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
export const withReportOptions = (command: Command): Command =>
  command
    .addOption(
      new Option("--format <format>", "the output format (default: from the extension of --out, else text)").choices([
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
    .option("--metric <name>", "the metric to compare")
    .option("--maximize", "higher is better, for a metric whose direction is not known")
    .option("--minimize", "lower is better, for a metric whose direction is not known")
    .addOption(aggregateOption())
    .option("--control <name>", "test the others against this solver or configuration only")
    .option("--margin <margin>", "also test for equivalence within this margin, such as 1%", margin)
    .addOption(
      new Option(
        "--scale <scale>",
        "how to express differences (default: ratio, unless the metric reaches zero)",
      ).choices(["ratio", "difference"]),
    )
    .option(
      "--top <n>",
      "how many rows of the ranking to show, besides each solver's best (default: 20)",
      wholeNumber(1, 10_000),
    );

const moreNames = (text: string, earlier: string[] = []): string[] => [...earlier, ...names(text)];

/** The options that tell `compare` how to read its file. */
export const withColumnOptions = (command: Command): Command =>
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
  const description = "how to combine results over instances (default: as the sweep file says)";
  return new Option("--aggregate <how>", description).choices(["rank", "mean", "geomean"]);
}
