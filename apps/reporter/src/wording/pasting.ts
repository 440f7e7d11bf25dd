// A configuration's parameters as text to copy, each exactly as its solver received it.
import { itemsOf, type Params, spellNumerals } from "@sweeplab/core";

/** JSON is also YAML, and keeps text such as "no" or "1" as text. */
const spelled = (value: unknown, indent?: number): string => spellNumerals(JSON.stringify(value, null, indent));

/** A sweep file would read a bare list as choices, so a list is written as the only choice. */
const inSweepFile = (value: Params[string]): string => spelled(itemsOf(value) ? [value] : value);

/** Whether every version of YAML reads a name as text without quotes. */
const isPlainName = (name: string): boolean =>
  /^[a-z_][\w-]*$/i.test(name) && !/^(true|false|null|yes|no|on|off)$/i.test(name);

/** For a solver's entry in a sweep file. */
export function paramsOnOneLine(params: Params): string {
  const pairs = Object.entries(params).map(([name, value]) => `${spelled(name)}: ${inSweepFile(value)}`);
  return `params: { ${pairs.join(", ")} }`;
}

/** The same with a line for each. */
export function paramsAsYaml(params: Params): string {
  const lines = Object.entries(params).map(
    ([name, value]) => `  ${isPlainName(name) ? name : spelled(name)}: ${inSweepFile(value)}`,
  );
  return lines.length === 0 ? "params: {}" : ["params:", ...lines].join("\n");
}

export const paramsAsJson = (params: Params): string => spelled(params, 2);
