import { groupBy, quote } from "@sweeplab/core";
import type { SheetRow } from "@sweeplab/spreadsheets";
import { listed } from "../../wording/numbers.ts";
import { BY_PRODUCT, ROLES, ROW_NUMBER, RUN_NUMBER, SETTING } from "./headings.ts";
import type { Layout } from "./layout.ts";
import type { Sheet } from "./sheet.ts";

/**
 * Rows with the same solver and instance count as repeated runs. This refuses them where a column without a role
 * suggests that they are different things, such as two indicators or two budgets.
 */
export function refuseUnlikeRuns(sheet: Sheet, { columns, unused }: Layout): void {
  if (unused.length === 0) return;
  const keys = [columns.solver, columns.instance, columns.group, columns.tasks, columns.machines].flat();
  const keyOf = ({ cells }: SheetRow): string => keys.map((column) => cells[column]).join("\n");
  const pools = [...groupBy(sheet.rows, keyOf).values()].filter(({ length }) => length > 1);
  const [settings, byProducts] = [sheet.matching(SETTING), sheet.matching(BY_PRODUCT)];
  const numbering = [...sheet.matching(ROW_NUMBER), ...sheet.matching(RUN_NUMBER)];

  function isSetting(column: number): boolean {
    if (settings.includes(column)) return true;
    if (columns.seed.length > 0 || numbering.includes(column)) return false;
    // A measurement is new in most rows, while a setting's few values come again and again.
    if (!byProducts.includes(column))
      return sheet.isText(column) || 2 * sheet.distinct(column).length <= sheet.rows.length;
    // Even "seconds" is a setting if every solver has the same series of them on every instance.
    const series = new Set(pools.map((rows) => rows.map(({ cells }) => cells[column]).join()));
    return pools.length > 1 && series.size === 1 && !sheet.isText(column);
  }

  for (const column of unused) {
    const differs = (row: SheetRow, _: number, pool: SheetRow[]): boolean =>
      row.cells[column] !== pool[0]!.cells[column];
    const pool = pools.find((rows) => rows.some(differs));
    if (!pool || !isSetting(column)) continue;
    const [first, other] = [pool[0]!, pool.find(differs)!];
    const cells = [other, first].map(({ cells }) => quote(cells[column] ?? ""));
    const doubt = `this row and line ${first.line} would count as repeats of one run, but ${sheet.describe(column)} is ${cells.join(" here and ")} there`;
    throw sheet.error(
      `${doubt}; ${sheet.adviceOn(column)}; if it does not matter, write --ignore ${sheet.option([column])}`,
      other,
    );
  }
}

/** Values of different metrics cannot be ranked together, even where each row is an instance of its own. */
export function refuseMixedMetrics(sheet: Sheet, { unused }: Layout): void {
  for (const column of sheet.matching(ROLES.metric, unused).filter(sheet.isText)) {
    const metrics = sheet.distinct(column);
    if (metrics.length === 1) continue;
    const advice = `compare one at a time, as with ${sheet.whereOption(column)}`;
    throw sheet.error(`${sheet.describe(column)} holds several metrics, ${listed(metrics.map(quote))}; ${advice}`);
  }
}
