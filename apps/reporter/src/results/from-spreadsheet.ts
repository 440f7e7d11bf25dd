import { basename } from "node:path";
import { InputError, type MetricDirections } from "@sweeplab/core";
import { readSpreadsheet } from "@sweeplab/spreadsheets";
import type { SheetReading } from "../findings/findings.ts";
import { counted } from "../wording/numbers.ts";
import { describeReading } from "../wording/reading.ts";
import type { Results } from "./results.ts";
import { isExport, readExport } from "./sheet/from-export.ts";
import { readTable } from "./sheet/from-table.ts";
import type { SheetOptions } from "./sheet/options.ts";
import { Sheet } from "./sheet/sheet.ts";

/** The results in a CSV file, and how it was read. `known` gives the directions of the metrics in our own exports. */
export async function readSheetResults(
  fileName: string,
  text: string,
  options: SheetOptions,
  known: MetricDirections,
): Promise<{ results: Results; reading: SheetReading }> {
  const spreadsheet = await readSpreadsheet(fileName, text);
  const where = [options.where ?? []].flat();
  const sheet = new Sheet(fileName, spreadsheet, where);
  const namesColumns = (options.solver ?? options.instance ?? options.seed ?? options.columns) !== undefined;
  const { columns, across, ...found } =
    isExport(sheet) && !namesColumns ? readExport(sheet, options, known) : readTable(sheet, options);
  if (found.search.length < 2) {
    throw new InputError(
      `${fileName} has results for ${counted(found.search.length, "solver")}; a comparison needs two`,
    );
  }

  const caveats = [
    ...spreadsheet.notes.map((note) => `In the file, ${note}.`),
    ...(sheet.hasSpreads
      ? ["A cell such as 91.2 ± 0.4 or 91.2(0.4) counts as one result, 91.2. Its spread is not used."]
      : []),
    ...found.caveats,
  ];
  const used = Object.entries(columns).filter(([, own]) => own.length > 0);
  const taken = new Set(used.flatMap(([, own]) => own));
  const headingOf = (column: number): string => sheet.headings[column] || `column ${column + 1}`;
  const reading = {
    columns: Object.fromEntries(used.map(([role, own]) => [role, own.map(headingOf)])),
    across: across ?? null,
    ignored: sheet.columns.filter((column) => !taken.has(column)).map(headingOf),
    where,
    rows: sheet.rows.length,
  };
  return {
    results: { ...found, name: basename(fileName), unfinished: false, caveats },
    reading: { ...reading, text: describeReading(reading, found.metric) },
  };
}
