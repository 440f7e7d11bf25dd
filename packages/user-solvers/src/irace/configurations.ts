import { buildSpace, canonicalJson, type Params, quote, roundTo, SpaceRules, suggest } from "@sweeplab/core";
import type { Line } from "./lines.ts";
import { choiceOf, type IraceSpace } from "./parameters.ts";
import { MAX_DIGITS } from "./ranges.ts";

/** R writes a quote inside quotes as \". */
const cellsOf = ({ text }: Line): string[] =>
  [...text.matchAll(/"((?:\\"|[^"])*)"|'([^']*)'|\S+/g)].map(
    ([whole, double, single]) => double?.replaceAll('\\"', '"') ?? single ?? whole,
  );

/** `space` starting from the rows of a configurations file. The first is also the default configuration. */
export function withConfigurations(
  space: IraceSpace,
  header: Line,
  rows: readonly Line[],
  notes: string[],
): IraceSpace {
  const names = readHeader(space, header);
  const rules = new SpaceRules(buildSpace(space, undefined, "sampled"));
  const seen = new Map<string, Line>();
  // R writes each row's number first, under no heading. An extra value in only some rows is a mistake.
  const isNumbered = rows.every((row) => cellsOf(row).length > names.length);
  const start = rows.flatMap((row) => {
    const given = readRow(space, names, row, isNumbered);
    const params = row.within(() => completed(space, given));
    const missing = names.find((name) => Object.hasOwn(params, name) && !Object.hasOwn(given, name));
    if (missing) throw row.error(`${missing} is NA, but this configuration uses it; give it a value`);
    const twin = seen.get(canonicalJson(params));
    if (twin) throw row.error(`this repeats line ${twin.number}; remove one`);
    seen.set(canonicalJson(params), row);
    if (!rules.isForbidden(params)) return [given];
    notes.push(row.locate("this configuration is forbidden, so it is left out, as in irace"));
    return [];
  });
  const params = { ...space.params };
  for (const [name, value] of Object.entries(start[0] ?? {})) {
    params[name] = { ...params[name], default: value } as IraceSpace["params"][string];
  }
  // A search always runs the default configuration, so one row needs no list.
  return start.length > 1 ? { ...space, params, start } : { ...space, params };
}

/** Throws for a value that is out of range, or whose parameter is inactive. */
const completed = ({ params }: IraceSpace, given: Params): Params =>
  buildSpace({ params, start: [given] }, undefined, "sampled").starts![0]!;

function readHeader({ params }: IraceSpace, header: Line): string[] {
  const names = cellsOf(header);
  const known = Object.keys(params);
  for (const [index, name] of names.entries()) {
    if (!known.includes(name)) throw header.error(`there is no parameter ${name}; ${suggest(name, known)}`);
    if (names.indexOf(name) < index) throw header.error(`${name} has two columns; remove one`);
  }
  const isFixed = (name: string): boolean => "choices" in params[name]! && params[name].choices.length === 1;
  const missing = known.filter((name) => !names.includes(name) && !isFixed(name));
  if (missing.length > 0) throw header.error(`add a column for ${missing.join(", ")}, with NA where it is not used`);
  return names;
}

function readRow({ params }: IraceSpace, names: readonly string[], row: Line, isNumbered: boolean): Params {
  const cells = cellsOf(row);
  const skipped = isNumbered ? 1 : 0;
  if (cells.length !== names.length + skipped) {
    throw row.error(`received ${cells.length} values for ${names.length} parameters`);
  }
  const entries = names.flatMap((name, index) => {
    const [parameter, cell] = [params[name]!, cells[index + skipped]!];
    if (cell === "NA" || cell === "<NA>") return [];
    if ("choices" in parameter) return [[name, choiceOf(cell)]];
    const value = cell.trim() === "" ? Number.NaN : Number(cell);
    if (!Number.isFinite(value)) throw row.error(`${name}: received ${quote(cell)}; expected a number or NA`);
    const { digits } = parameter;
    return [[name, digits === undefined ? value : Number(roundTo(value, digits).toPrecision(MAX_DIGITS))]];
  });
  return Object.fromEntries(entries);
}
