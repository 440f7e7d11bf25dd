import { VERSION } from "@sweeplab/core";
import { type AnalysisOptions, analyse, findingsOf } from "./findings/analysis.ts";
import type { Findings } from "./findings/findings.ts";
import { readSheetResults, type SheetOptions } from "./results/from-spreadsheet.ts";

export type CompareOptions = AnalysisOptions & SheetOptions;

/** The findings for results made elsewhere, from the text of a CSV file. */
export async function sheetFindings(fileName: string, text: string, options: CompareOptions = {}): Promise<Findings> {
  const results = await readSheetResults(fileName, text, options);
  return findingsOf(analyse(results, options), { versions: [`sweeplab ${VERSION}`], definition: null }, options);
}
