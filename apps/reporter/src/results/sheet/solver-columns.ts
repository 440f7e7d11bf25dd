import { listed } from "../../wording/numbers.ts";
import { NOT_A_SOLVER, ROLES, ROW_NUMBER, SECOND_CHOICES, splitMeasure } from "./headings.ts";
import type { Layout } from "./layout.ts";
import type { SheetOptions } from "./options.ts";
import type { Sheet } from "./sheet.ts";

const NUMBER = /^[-+]?[\d.,]+(e[-+]?\d+)?(\s*[±(].*)?$/i;

/** Any column of numbers could pass for a solver. This refuses tables in which some may well be something else. */
export function refuseDoubtfulSolvers(
  sheet: Sheet,
  { value, instance, seed }: Layout["columns"],
  options: SheetOptions,
): void {
  const hasCorner = [ROW_NUMBER, ROLES.instance, ROLES.seed].some((role) => sheet.matching(role)[0] === 0);
  if (!hasCorner && value.length > 0 && value.every((column) => NUMBER.test(sheet.headings[column]!))) {
    throw sheet.error("the first row holds numbers; add a header that names the solvers, or list them with --columns");
  }

  const doubts = new Set([...sheet.matching(NOT_A_SOLVER), ...otherMeasures(sheet, value), ...solverNumbers(sheet)]);
  const doubtful = value.filter((column) => doubts.has(column));
  if (doubtful.length > 0) {
    const rest = value.filter((column) => !doubts.has(column));
    const example = rest.length > 1 ? `, as in --columns ${sheet.option(rest)},` : " with --columns";
    const advice = `list the solvers' columns${example} or, if a row is one run, give --solver and --metric`;
    throw sheet.error(`${listed(doubtful.map(sheet.describe))} may not be a solver; ${advice}`);
  }

  // As in scmamp's tables, where a size is one of several numbers that describe an instance.
  const [size] = options.instance === undefined && seed.length === 0 ? sheet.matching(/^(size|n)$/, instance) : [];
  if (size !== undefined && sheet.distinct(size).length < sheet.rows.length) {
    const advice = `write --instance ${sheet.option([size])} if they are runs on one instance, or add the other columns that describe it`;
    throw sheet.error(`several rows have the same ${sheet.describe(size)}; ${advice}`);
  }
}

/** a_time and b_time are solvers, but a_time is none beside a or after a_cost. */
function otherMeasures(sheet: Sheet, columns: number[]): number[] {
  const parts = columns.map((column) => splitMeasure(sheet.headings[column]!));
  const names = new Set(columns.map((column) => sheet.headings[column]!.toLowerCase()));
  const first = parts.find((part) => part !== undefined);
  return columns.filter((_, index) => {
    const part = parts[index];
    return part && (names.has(part.solver) || part.measure !== first!.measure || /^(std|sd)/.test(part.measure));
  });
}

/** Columns such as "algorithm" in which a few whole numbers recur, as ids do. */
function solverNumbers(sheet: Sheet): number[] {
  return [...sheet.matching(ROLES.solver), ...sheet.matching(SECOND_CHOICES.solver)].filter((column) => {
    const cells = sheet.distinct(column);
    return 2 * cells.length <= sheet.rows.length && cells.every((cell) => /^\d+$/.test(cell));
  });
}
