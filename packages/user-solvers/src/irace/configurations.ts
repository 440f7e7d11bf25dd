import { buildSpace, InputError, suggest } from "@sweeplab/core";
import type { Line } from "./lines.ts";
import { choiceOf, type IraceSpace } from "./parameters.ts";

const cellsOf = ({ text }: Line): string[] =>
  [...text.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([whole, double, single]) => double ?? single ?? whole);

/** `space` with the default configuration, which a search always runs, taken from a row of a configurations file. */
export function withDefaults(space: IraceSpace, header: Line, row: Line): IraceSpace {
  const names = cellsOf(header);
  const cells = cellsOf(row);
  // R writes a row's number first, under no heading.
  const skipped = cells.length - names.length;
  if (skipped !== 0 && skipped !== 1) throw row.error(`received ${cells.length} values for ${names.length} parameters`);
  const params = { ...space.params };
  for (const [index, name] of names.entries()) {
    const parameter = Object.hasOwn(params, name) ? params[name] : undefined;
    if (!parameter) throw header.error(`there is no parameter ${name}; ${suggest(name, Object.keys(params))}`);
    const cell = cells[index + skipped]!;
    if (cell === "NA" || cell === "<NA>") continue;
    if ("choices" in parameter) params[name] = { ...parameter, default: choiceOf(cell) };
    else if (Number.isFinite(Number(cell))) params[name] = { ...parameter, default: Number(cell) };
    else throw row.error(`${name}: received "${cell}"; expected a number or NA`);
  }
  try {
    buildSpace({ params, forbid: space.forbid }, undefined, "sampled");
  } catch (error) {
    throw error instanceof InputError ? row.error(`${error.path?.[1] ?? "[forbidden]"}: ${error.message}`) : error;
  }
  return { ...space, params };
}
