import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readSpreadsheet } from "@sweeplab/spreadsheets";
import { describe } from "vitest";

const folder = process.env.SWEEPLAB_DATA;

/** A suite that needs the public reference data, and is shown as skipped unless SWEEPLAB_DATA names its folder. */
export const describeWithData = describe.skipIf(!folder);

export const dataPath = (...parts: string[]) => join(folder ?? "", ...parts);

/** The rows of a folder's `reference.csv`, each by column name. */
export async function referenceRows(name: string): Promise<Record<string, string>[]> {
  const path = dataPath(name, "reference.csv");
  const [header, ...rows] = (await readSpreadsheet(path, readFileSync(path, "utf8"))).rows;
  return rows.map(({ cells }) => Object.fromEntries(header!.cells.map((column, index) => [column, cells[index]!])));
}
